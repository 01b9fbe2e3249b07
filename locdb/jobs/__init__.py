"""Users' sequences: the queue of predictions, its worker, and search by sequence."""
