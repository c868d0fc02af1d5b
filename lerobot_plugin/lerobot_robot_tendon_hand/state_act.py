"""`--policy.type=state_act`: LeRobot's ACT without its demand for a picture, and small enough to train on a CPU."""

from dataclasses import dataclass
from typing import Any

from lerobot.configs import PreTrainedConfig
from lerobot.policies.act.configuration_act import ACTConfig
from lerobot.policies.act.modeling_act import ACTPolicy
from lerobot.policies.act.processor_act import make_act_pre_post_processors
from lerobot.utils.constants import OBS_ENV_STATE, OBS_STATE

make_state_act_pre_post_processors = make_act_pre_post_processors  # LeRobot finds these three by their names


@PreTrainedConfig.register_subclass("state_act")
@dataclass
class StateACTConfig(ACTConfig):
    chunk_size: int = 16
    n_action_steps: int = 12
    dim_model: int = 64
    n_heads: int = 4
    dim_feedforward: int = 256
    n_encoder_layers: int = 1
    use_vae: bool = False
    dropout: float = 0.0
    optimizer_lr: float = 1e-3

    def validate_features(self) -> None:
        if not self.robot_state_feature:
            raise ValueError("state_act needs observation.state among its inputs.")


class StateACTPolicy(ACTPolicy):
    config_class = StateACTConfig
    name = "state_act"

    def __init__(self, config: StateACTConfig, **kwargs: Any) -> None:
        super().__init__(config, **kwargs)
        # With no picture, ACT reads the size of a batch from this key.
        self.model.register_forward_pre_hook(lambda _, inputs: {OBS_ENV_STATE: inputs[0][OBS_STATE], **inputs[0]})
