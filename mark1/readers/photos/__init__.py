"""From a photograph, scan or drawing to cards. This is the only part of `cards` that needs Pillow and SciPy.

`reading` gives the steps in order. Import it where it is used, so that the built-in cards need NumPy alone.
"""
