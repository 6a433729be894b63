"""Most of the time that a test takes to train or save an encoder goes on tracing each of its layers."""

import re
from copy import deepcopy
from dataclasses import replace


def first_layers(model, count):
    config = deepcopy(model.config)
    config.num_hidden_layers = count
    layer_of = {name: int(found[1]) if (found := re.search(r"_\._(\d+)", name)) else 0 for name in model.weights}
    return replace(
        model, config=config, weights={name: w for name, w in model.weights.items() if layer_of[name] < count}
    )
