"""The figures, animations and replays of the lecture in docs/lecture.md."""
