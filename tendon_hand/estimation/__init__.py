"""What a real hand's servos cannot measure: its pose, what it touches, and its faults."""
