"""The scenario editor, which every live panel has."""
