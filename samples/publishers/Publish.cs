using Davit;

static class Publish {
  static int Main(string[] args) {
    var c = new Capture("bridge-1", args.Length > 0 ? args[0] : null);
    c.Begin("first-run", "T-001", "harbour", "lifeboat");
    c.Entity("boat", Role.OwnShip, 9, 3);
    c.Entity("raft", Role.LifeRaft, 4, 4);
    c.UnityWind(0, x: 0, z: -8);
    c.Task(0, "LR", "raft");
    for (int t = 0; t <= 40; ++t) {
      c.UnityState(t, "boat", x: 0, z: 0, yawDeg: 5, velocityX: 0, velocityZ: 0);
      c.UnityState(t, "raft", x: 15, z: 0, yawDeg: 0, velocityX: 0, velocityZ: 0);
    }
    c.End(40);
    if (c.Close() == Status.Ok) return 0;
    System.Console.WriteLine(Capture.LastError);
    return 1;
  }
}
