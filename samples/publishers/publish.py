import sys

from davit_capture import Capture

with Capture("bridge-1", sys.argv[1] if len(sys.argv) > 1 else None) as c:
    c.begin("first-run", "T-001", "harbour", "lifeboat")
    c.entity("boat", "own_ship", 9, 3)
    c.entity("raft", "life_raft", 4, 4)
    c.environment(0, wind_from_deg=0, wind_mps=8)
    c.task(0, "LR", "raft")
    for t in range(41):
        c.state(t, "boat", 0, 0, 5, 0, 0)
        c.state(t, "raft", 0, 15, 0, 0, 0)
    c.end(40)
