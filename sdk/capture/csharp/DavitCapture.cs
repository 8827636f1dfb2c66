// The Davit capture SDK for C#. Each method is the function of the same name in capture.h.
// In Unity, put this file in Assets, and davit_capture.dll in Assets/Plugins/x86_64.

using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Davit {

  public enum Status { Ok, Invalid, Full, Timeout, Refused, Failed }

  public enum Role { Other, OwnShip, LifeRaft, Person, RescueCraft, Vessel, Floe, LaunchZone }

  [StructLayout(LayoutKind.Sequential)]
  public struct Vertex {
    public double ForwardM, StarboardM;

    public Vertex(double forwardM, double starboardM) {
      ForwardM = forwardM;
      StarboardM = starboardM;
    }
  }

  /// <summary>One station's link to a hub. Any thread may call it. Nothing throws, so long as the
  /// native library is there; LastError explains a status.</summary>
  public sealed class Capture : IDisposable {
    /// <summary>An optional number that you do not have.</summary>
    public const double None = double.NaN;

    /// <summary>After Join, a time that stands for the simulator's at this moment.</summary>
    public const double Now = -1;

    readonly Handle handle = new Handle();
    // Ids are sent at every frame, and encoding them each time would make garbage.
    readonly ConcurrentDictionary<string, byte[]> ids = new ConcurrentDictionary<string, byte[]>();

    /// <summary>A program that runs faster than real time sets waitMs.</summary>
    public Capture(string station, string endpoint = null, uint waitMs = 0, string keyFile = null,
                   string spoolFolder = null) {
      var spool = GCHandle.Alloc(Utf8(spoolFolder), GCHandleType.Pinned);
      var key = GCHandle.Alloc(Utf8(keyFile), GCHandleType.Pinned);
      var options = new Options { Size = (uint)Marshal.SizeOf(typeof(Options)), WaitMs = waitMs,
                                  SpoolFolder = spool.AddrOfPinnedObject(),
                                  KeyFile = key.AddrOfPinnedObject() };
      IntPtr opened;
      IsOpen = davit_open(Utf8(endpoint), Utf8(station), ref options, out opened) == Status.Ok;
      handle.Take(opened);
      spool.Free();
      key.Free();
    }

    public bool IsOpen { get; private set; }

    /// <summary>Why this thread's latest unsuccessful call failed.</summary>
    public static string LastError {
      get {
        var bytes = new List<byte>();
        for (IntPtr text = davit_last_error(); Marshal.ReadByte(text) != 0; text += 1)
          bytes.Add(Marshal.ReadByte(text));
        return Encoding.UTF8.GetString(bytes.ToArray());
      }
    }

    /// <summary>Must be the last call but for Dispose, as in OnDestroy.</summary>
    public Status Close(uint timeoutMs = 5000) {
      IsOpen = false;
      return davit_close(handle.Give(), timeoutMs);
    }

    public void Dispose() {
      if (IsOpen) Close();
    }

    public Status Flush(uint timeoutMs = 5000) => davit_flush(handle, timeoutMs);

    public Status Begin(string exercise, string trainee, string scenario, string kind,
                        string started = null,
                        double durationS = None) => davit_begin(handle, Utf8(exercise),
                                                                Utf8(trainee), Utf8(scenario),
                                                                Utf8(kind), Utf8(started),
                                                                durationS);

    public Status Join(string exercise = null) => davit_join(handle, Utf8(exercise));

    public Status Entity(string id, Role role, double lengthM = None,
                         double beamM = None) => davit_entity(handle, Id(id), role, lengthM, beamM,
                                                              null, UIntPtr.Zero);

    public Status Entity(string id, Role role, Vertex[] outline) =>
        davit_entity(handle, Id(id), role, None, None, outline, (UIntPtr)(outline?.Length ?? 0));

    public Status State(double t, string id, double northM, double eastM, double headingDeg = None,
                        double northMps = None,
                        double eastMps = None) => davit_state(handle, t, Id(id), northM, eastM,
                                                              headingDeg, northMps, eastMps);

    /// <summary>In Unity's axes: x is east, z is north, and y, which is up, is left out. A yaw, as
    /// in transform.eulerAngles.y, turns clockwise from z, and so is the heading.</summary>
    public Status UnityState(double t, string id, double x, double z, double yawDeg = None,
                             double velocityX = None,
                             double velocityZ = None) => State(t, id, z, x, yawDeg, velocityZ,
                                                               velocityX);

    /// <summary>From the x and z of the velocity with which the air moves.</summary>
    public Status UnityWind(double t, double x, double z, double waveHeightM = None) => Environment(
        t, (Math.Atan2(x, z) * 180 / Math.PI + 180) % 360, Math.Sqrt(x* x + z * z), waveHeightM);

#if UNITY_5_3_OR_NEWER
    public Status State(double t, string id, UnityEngine.Transform body,
                        UnityEngine.Vector3 velocity) => UnityState(t, id, body.position.x,
                                                                    body.position.z,
                                                                    body.eulerAngles.y, velocity.x,
                                                                    velocity.z);
#endif

    public Status StateLatLon(double t, string id, double latDeg, double lonDeg,
                              double headingDeg = None, double northMps = None,
                              double eastMps = None) => davit_state_lat_lon(handle, t, Id(id),
                                                                            latDeg, lonDeg,
                                                                            headingDeg, northMps,
                                                                            eastMps);

    public Status Environment(double t, double windFromDeg, double windMps,
                              double waveHeightM = None) => davit_environment(handle, t,
                                                                              windFromDeg, windMps,
                                                                              waveHeightM);

    public Status Task(double t, string task, string target) => davit_task(handle, t, Id(task),
                                                                           Id(target));

    public Status Outcome(double t, string task, bool passed) => davit_outcome(handle, t, Id(task),
                                                                               passed? 1: 0);

    public Status Activity(double t, string from, string to, char aspect,
                           string output = null) => davit_activity(handle, t, Id(from), Id(to),
                                                                   (byte)aspect, Utf8(output));

    public Status Controls(double t, double throttle, double rudderDeg, double bowThruster = None,
                           double sternThruster = None) => davit_controls(handle, t, throttle,
                                                                          rudderDeg, bowThruster,
                                                                          sternThruster);

    public Status Contact(double t, string id,
                          double closingMps = None) => davit_contact(handle, t, Id(id), closingMps);

    public Status Recovered(double t, string id) => davit_recovered(handle, t, Id(id));

    public Status Pause(double t, bool paused) => davit_pause(handle, t, paused? 1: 0);

    public Status Rewind(double t) => davit_rewind(handle, t);

    public Status Bookmark(double t, string text = null) => davit_bookmark(handle, t, Utf8(text));

    public Status Metric(double t, string name, double value) => davit_metric(handle, t, Id(name),
                                                                              value);

    public Status Custom(double t, string topic, string data) => davit_custom(handle, t, Id(topic),
                                                                              Utf8(data));

    public Status End(double t, bool aborted = false) => davit_end(handle, t, aborted? 1: 0);

    static byte[] Utf8(string text) => text == null ? null : Encoding.UTF8.GetBytes(text + '\0');

    static readonly Func<string, byte[]> encode = Utf8;

    byte[] Id(string id) => id == null ? null : ids.GetOrAdd(id, encode);

    // An editor that reloads its scripts drops its objects without disposing of them.
    sealed class Handle : SafeHandle {
      public Handle() : base(IntPtr.Zero, true) {}

      public override bool IsInvalid => handle == IntPtr.Zero;

      public void Take(IntPtr opened) => handle = opened;

      public IntPtr Give() => System.Threading.Interlocked.Exchange(ref handle, IntPtr.Zero);

      protected override bool ReleaseHandle() {
        davit_close(Give(), 500);
        return true;
      }
    }

    [StructLayout(LayoutKind.Sequential)]
    struct Options {
      public uint Size, WaitMs;
      public ulong RingBytes, BacklogBytes, SpoolBytes;
      public IntPtr SpoolFolder, KeyFile;
    }

    const string Library = "davit_capture";

    [DllImport(Library)]
    static extern Status davit_open(byte[] endpoint, byte[] station, ref Options options,
                                    out IntPtr opened);
    [DllImport(Library)]
    static extern Status davit_close(IntPtr c, uint timeoutMs);
    [DllImport(Library)]
    static extern IntPtr davit_last_error();
    [DllImport(Library)]
    static extern Status davit_flush(Handle c, uint timeoutMs);
    [DllImport(Library)]
    static extern Status davit_begin(Handle c, byte[] exercise, byte[] trainee, byte[] scenario,
                                     byte[] kind, byte[] started, double durationS);
    [DllImport(Library)]
    static extern Status davit_join(Handle c, byte[] exercise);
    [DllImport(Library)]
    static extern Status davit_entity(Handle c, byte[] id, Role role, double lengthM, double beamM,
                                      Vertex[] outline, UIntPtr corners);
    [DllImport(Library)]
    static extern Status davit_state(Handle c, double t, byte[] id, double north, double east,
                                     double heading, double northMps, double eastMps);
    [DllImport(Library)]
    static extern Status davit_state_lat_lon(Handle c, double t, byte[] id, double lat, double lon,
                                             double heading, double northMps, double eastMps);
    [DllImport(Library)]
    static extern Status davit_environment(Handle c, double t, double from, double mps,
                                           double waves);
    [DllImport(Library)]
    static extern Status davit_task(Handle c, double t, byte[] task, byte[] target);
    [DllImport(Library)]
    static extern Status davit_outcome(Handle c, double t, byte[] task, int passed);
    [DllImport(Library)]
    static extern Status davit_activity(Handle c, double t, byte[] from, byte[] to, byte aspect,
                                        byte[] output);
    [DllImport(Library)]
    static extern Status davit_controls(Handle c, double t, double throttle, double rudder,
                                        double bow, double stern);
    [DllImport(Library)]
    static extern Status davit_contact(Handle c, double t, byte[] id, double closingMps);
    [DllImport(Library)]
    static extern Status davit_recovered(Handle c, double t, byte[] id);
    [DllImport(Library)]
    static extern Status davit_pause(Handle c, double t, int paused);
    [DllImport(Library)]
    static extern Status davit_rewind(Handle c, double t);
    [DllImport(Library)]
    static extern Status davit_bookmark(Handle c, double t, byte[] text);
    [DllImport(Library)]
    static extern Status davit_metric(Handle c, double t, byte[] name, double value);
    [DllImport(Library)]
    static extern Status davit_custom(Handle c, double t, byte[] topic, byte[] data);
    [DllImport(Library)]
    static extern Status davit_end(Handle c, double t, int aborted);
  }

}
