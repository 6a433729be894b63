"""The public server. It loads neither Rasa nor TensorFlow."""
