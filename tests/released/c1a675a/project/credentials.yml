# Rasa's REST channel lets any client speak as any driver. Keep its port private: rasa run -i 127.0.0.1
rest:
