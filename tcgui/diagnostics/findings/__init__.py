"""What the user should know about the observations and the model, in plain words."""
