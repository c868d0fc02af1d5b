"""The ROS 2 node and its client. Their topics, services and parameters are public; these modules are not."""
