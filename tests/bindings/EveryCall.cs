using Davit;

static class EveryCall {
  static int Main(string[] args) {
    using (var unopened = new Capture("bridge", "no-scheme")) {
      if (unopened.IsOpen || !Capture.LastError.Contains("no-scheme") ||
          unopened.End(0) != Status.Failed)
        return 2;
    }
    using (var c = new Capture("bridge", args[0])) {
      c.Begin("run", "T", "s", "ice", "2027-01-04T09:00:00Z", 600);
      c.Entity("a", Role.OwnShip, 9, 3);
      c.Entity("b", Role.Floe, new[] { new Vertex(1, 2), new Vertex(3, 4), new Vertex(5, 7) });
      c.UnityState(0, "a", x: 2, z: 1, yawDeg: 3, velocityX: 5, velocityZ: 4);
      c.StateLatLon(1, "a", 60, -146, 7, 8, 9);
      c.Environment(2, 350, 8, 1.5);
      c.Task(3, "LR", "b");
      c.Outcome(4, "LR", false);
      c.Activity(5, "f1", "f4", 'I', "ice");
      c.Controls(6, 0.5, -10, 1, -1);
      c.Contact(7, "b", 0.25);
      c.Recovered(8, "b");
      c.Pause(9, true);
      c.Rewind(8);
      c.Bookmark(10, "sj\u00f8");
      c.Metric(11, "fuel_kg", 12);
      c.Custom(12, "radio", "over");
      c.End(13, aborted: true);
      return c.Close(60000) == Status.Ok && c.End(14) == Status.Failed ? 0 : 1;
    }
  }
}
