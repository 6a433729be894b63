"""The public server. It loads neither Rasa nor TensorFlow."""

DRAIN_SECONDS = 20  # how long the turns and sends under way get, once it is told to stop
