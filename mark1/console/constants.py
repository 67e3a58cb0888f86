"""Numbers that both Python and the page need. The page finds them in `web/constants.js`."""

import math

from mark1.scenario import limits

MACHINE_SPEEDS = (0.25, 1.0, 5.0, 25.0, 100.0, 500.0, math.inf)  # machine seconds to a second
TEXTBOOK_SPEEDS = (1, 3, 10, 30, 100, 300, 1000, math.inf)  # examples or passes a second
RACING = 10  # from this speed on, a frame is not meant to be read
GLIDE_S = 3.0  # the most that a wait takes to watch, and a stride of one step
RESULT_S = 4.0  # that Play stands still at a test's result, unless it goes flat out
RACE_S = 1.0  # under feedback, that the responses are seen to rise, and then their winner, before the teacher acts
LONG_WAIT_S = 86_400  # a longer wait is drawn, and played, on a logarithmic scale
EARLY_S = 600  # into such a wait, up to which its scale is nearly linear
TEXTBOOK_A_UNITS = (4, 8, 24, 100)  # that the neuron is offered as added inputs
FIRING, UP, DOWN, PULLED, STUCK, REVERSED, SILENCED = 1, 2, 4, 8, 16, 32, 64  # the bits of a dial's state
LIT, FAULTY = 1, 2  # the bits of a photocell's state
STEPS = 4000  # a place in the textbook's plane is sent as whole numbers, so many to the side
LEVELS = 4096  # of confidence. With fewer, the boundary of a network that is still unsure is drawn as a staircase
SCENARIO_BYTES = limits.FILE_BYTES  # the largest scenario, or table, that a page may send
TABLE_ENDINGS = limits.TABLE_ENDINGS
HOMEWORK_BYTES = 10 * limits.FILE_BYTES
