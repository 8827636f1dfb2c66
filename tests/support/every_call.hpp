#pragma once

namespace davit::test {

/// What each language's test of every publishing call must store.
constexpr const char* every_call =
    R"({"type":"begin","exercise":"run","trainee":"T","scenario":"s","kind":"ice","started":"2027-01-04T09:00:00Z","duration_s":600}
{"type":"entity","id":"a","role":"own_ship","length_m":9,"beam_m":3}
{"type":"entity","id":"b","role":"floe","outline":[{"forward_m":1,"starboard_m":2},{"forward_m":3,"starboard_m":4},{"forward_m":5,"starboard_m":7}]}
{"type":"state","t":0,"id":"a","north_m":1,"east_m":2,"heading_deg":3,"north_mps":4,"east_mps":5}
{"type":"state","t":1,"id":"a","heading_deg":7,"north_mps":8,"east_mps":9,"lat_deg":60,"lon_deg":-146}
{"type":"environment","t":2,"wind_from_deg":350,"wind_mps":8,"wave_height_m":1.5}
{"type":"task","t":3,"task":"LR","target":"b"}
{"type":"outcome","t":4,"task":"LR","passed":false}
{"type":"activity","t":5,"from":"f1","to":"f4","aspect":"I","output":"ice"}
{"type":"controls","t":6,"throttle":0.5,"rudder_deg":-10,"bow_thruster":1,"stern_thruster":-1}
{"type":"contact","t":7,"id":"b","closing_mps":0.25}
{"type":"recovered","t":8,"id":"b"}
{"type":"pause","t":9,"paused":true}
{"type":"rewind","t":8}
{"type":"bookmark","t":10,"text":"sjø"}
{"type":"metric","t":11,"name":"fuel_kg","value":12}
{"type":"custom","t":12,"topic":"radio","data":"over"}
{"type":"end","t":13,"aborted":true}
)";

}  // namespace davit::test
