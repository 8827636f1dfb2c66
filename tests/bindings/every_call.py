import sys

from davit_capture import Capture, Status, last_error

c = Capture("bridge", sys.argv[1])
statuses = [
    c.begin("run", "T", "s", "ice", "2027-01-04T09:00:00Z", 600),
    c.entity("a", "own_ship", 9, 3),
    c.entity("b", "floe", outline=[(1, 2), (3, 4), (5, 7)]),
    c.state(0, "a", 1, 2, 3, 4, 5),
    c.state_lat_lon(1, "a", 60, -146, 7, 8, 9),
    c.environment(2, 350, 8, 1.5),
    c.task(3, "LR", "b"),
    c.outcome(4, "LR", False),
    c.activity(5, "f1", "f4", "I", "ice"),
    c.controls(6, 0.5, -10, 1, -1),
    c.contact(7, "b", 0.25),
    c.recovered(8, "b"),
    c.pause(9, True),
    c.rewind(8),
    c.bookmark(10, "sjø"),
    c.metric(11, "fuel_kg", 12),
    c.custom(12, "radio", "over"),
    c.end(13, aborted=True),
]
assert set(statuses) == {Status.OK}, last_error()
# It is never closed: the end of the script must deliver it.
