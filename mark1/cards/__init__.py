"""What the camera is shown."""
