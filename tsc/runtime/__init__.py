"""The three roles of a training run: hub, actor and learner."""
