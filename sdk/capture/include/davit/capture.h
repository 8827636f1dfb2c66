/* The Davit capture SDK: what a simulator links in order to be recorded.
 *
 * Publishing takes no lock and makes no allocation or system call. It copies the message into a
 * ring, and a thread of the SDK's delivers it, resending until the hub has it on disk. The hub may
 * start later, restart or stay away: what it has not taken within 100 ms is in a spool on this
 * machine's disk, which is delivered even if this process dies first.
 *
 * Any thread may call any function at any time, except that davit_close must be the last call on
 * its handle. Texts are UTF-8, and are copied before the call returns. `t` is simulator seconds
 * since davit_begin, and angles are degrees clockwise from true north.
 */
#ifndef DAVIT_CAPTURE_H
#define DAVIT_CAPTURE_H

/* NOLINTBEGIN(modernize-*): this header is C. */
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#if !defined(_WIN32)
#define DAVIT_API __attribute__((visibility("default")))
#elif defined(DAVIT_BUILDING_CAPTURE)
#define DAVIT_API __declspec(dllexport)
#else
#define DAVIT_API __declspec(dllimport)
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Stands for an optional number that you do not have. It is a NaN. */
#define DAVIT_NONE ((double)NAN)

/* After davit_join, a `t` that stands for the simulator's time at this moment. */
#define DAVIT_NOW (-1.0)

typedef enum davit_status {
  DAVIT_OK = 0,
  /* A field is missing or out of range. The exercise will carry a warning. */
  DAVIT_INVALID = 1,
  /* There was no room. The message is lost, and the exercise will show the gap. */
  DAVIT_FULL = 2,
  /* The hub had not acknowledged everything in the time given. */
  DAVIT_TIMEOUT = 3,
  /* The hub set something aside, such as an exercise whose id is taken, or turned the station away.
   */
  DAVIT_REFUSED = 4,
  /* The endpoint or the key is malformed, or the system is out of a resource. */
  DAVIT_FAILED = 5
} davit_status;

typedef enum davit_role {
  DAVIT_OTHER = 0,
  DAVIT_OWN_SHIP = 1,
  DAVIT_LIFE_RAFT = 2,
  DAVIT_PERSON = 3,
  DAVIT_RESCUE_CRAFT = 4,
  DAVIT_VESSEL = 5,
  DAVIT_FLOE = 6,
  DAVIT_LAUNCH_ZONE = 7
} davit_role;

typedef struct davit_vertex {
  double forward_m;
  double starboard_m;
} davit_vertex;

/* A field left at 0 takes its default. */
typedef struct davit_options {
  /* sizeof(davit_options), so that the struct can grow. */
  uint32_t size;
  /* How long publishing may sleep when there is no room. A live simulator leaves this at 0 and
   * never waits; a program that runs faster than real time sets it, and then loses nothing. */
  uint32_t wait_ms;
  /* Absorbs bursts. 8 MiB, about 30,000 states, by default; at least 1 MiB. */
  uint64_t ring_bytes;
  /* Memory for what neither the hub nor the spool has taken. 256 MiB, about 2 million states. */
  uint64_t backlog_bytes;
  /* The most that this run may spool. 8 GiB, about 80 million states. */
  uint64_t spool_bytes;
  /* By default $DAVIT_SPOOL, else a folder in the user's own. "" is no spool. */
  const char* spool_folder;
  /* From `davit keys add`, for a hub on another machine. By default $DAVIT_KEY. */
  const char* key_file;
} davit_options;

typedef struct davit_capture davit_capture;

/* Starts the SDK's thread and returns at once. A null `endpoint` is "tcp://127.0.0.1:5570", a null
 * `station` is the key's, and `options` may be null. It also delivers what earlier runs left in the
 * spool for this endpoint. On failure `*capture` is null, which every other call tolerates. */
DAVIT_API davit_status davit_open(const char* endpoint, const char* station,
                                  const davit_options* options, davit_capture** capture);

/* Waits until all that was published before this call is on the hub's disk. */
DAVIT_API davit_status davit_flush(davit_capture* capture, uint32_t timeout_ms);

/* Flushes, then frees the handle whatever the result. An exercise left open closes as aborted.
 * What the hub has not taken in time stays in the spool. */
DAVIT_API davit_status davit_close(davit_capture* capture, uint32_t timeout_ms);

/* Only delivers what earlier runs left in the spool for this endpoint. */
DAVIT_API davit_status davit_deliver(const char* endpoint, const davit_options* options,
                                     uint32_t timeout_ms);

/* Why the calling thread's latest unsuccessful call failed. Valid until its next call. */
DAVIT_API const char* davit_last_error(void);

/* `exercise` must be unique. `kind` is "lifeboat", "ice" or a plugin's own. `started` is RFC 3339,
 * or null for now. Optional: `duration_s`; and `trainee` and `scenario`, if the operator is to
 * choose. */
DAVIT_API davit_status davit_begin(davit_capture* capture, const char* exercise,
                                   const char* trainee, const char* scenario, const char* kind,
                                   const char* started, double duration_s);

/* Makes this a further source for an exercise that another sender begins and ends, in place of
 * davit_begin. A null `exercise` is whichever this station is recording at the time. */
DAVIT_API davit_status davit_join(davit_capture* capture, const char* exercise);

/* Optional: the sizes, and the outline, which takes their place. With neither it is a point. */
DAVIT_API davit_status davit_entity(davit_capture* capture, const char* id, davit_role role,
                                    double length_m, double beam_m, const davit_vertex* outline,
                                    size_t corners);

/* Optional: the heading, and the velocity over the ground. */
DAVIT_API davit_status davit_state(davit_capture* capture, double t, const char* id, double north_m,
                                   double east_m, double heading_deg, double north_mps,
                                   double east_mps);
DAVIT_API davit_status davit_state_lat_lon(davit_capture* capture, double t, const char* id,
                                           double lat_deg, double lon_deg, double heading_deg,
                                           double north_mps, double east_mps);

/* Each value is optional, and holds until it is sent again. */
DAVIT_API davit_status davit_environment(davit_capture* capture, double t, double wind_from_deg,
                                         double wind_mps, double wave_height_m);

/* The task lasts until the next one, or the end. `target` is an entity's id. */
DAVIT_API davit_status davit_task(davit_capture* capture, double t, const char* task,
                                  const char* target);

/* The simulator's own verdict, which replaces the rubric's. */
DAVIT_API davit_status davit_outcome(davit_capture* capture, double t, const char* task,
                                     int passed);

/* `aspect` is one of I, P, R, C, T and O. `output` may be null. */
DAVIT_API davit_status davit_activity(davit_capture* capture, double t, const char* from,
                                      const char* to, char aspect, const char* output);

/* Each value is optional. Throttle and thrusters run from -1 to 1; starboard is positive. */
DAVIT_API davit_status davit_controls(davit_capture* capture, double t, double throttle,
                                      double rudder_deg, double bow_thruster,
                                      double stern_thruster);

/* Own ship touched `id`. Optional: the speed at which they closed. */
DAVIT_API davit_status davit_contact(davit_capture* capture, double t, const char* id,
                                     double closing_mps);

/* The person `id` is aboard, and leaves the scene. */
DAVIT_API davit_status davit_recovered(davit_capture* capture, double t, const char* id);

DAVIT_API davit_status davit_pause(davit_capture* capture, double t, int paused);

/* The clock goes back to `t`. What was sent for later times is kept but not scored. */
DAVIT_API davit_status davit_rewind(davit_capture* capture, double t);

DAVIT_API davit_status davit_bookmark(davit_capture* capture, double t, const char* text);

/* A result that the simulator measured itself. */
DAVIT_API davit_status davit_metric(davit_capture* capture, double t, const char* name,
                                    double value);

/* Your own text, for an adapter of your own. */
DAVIT_API davit_status davit_custom(davit_capture* capture, double t, const char* topic,
                                    const char* data);

DAVIT_API davit_status davit_end(davit_capture* capture, double t, int aborted);

/* A Message that you built from telemetry.fbs, of at most 256 KiB. It need not be aligned. */
DAVIT_API davit_status davit_publish(davit_capture* capture, const void* message, size_t size);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*) */

#endif
