import type { JSX } from "preact";
import { useView } from "../api";
import { Alert, Empty, Loaded } from "../parts/notices";
import { link, useTitle } from "../route";
import type { Status } from "../views";
import { AddScenario, ImportClass } from "./set-up";
import { StationCard } from "./station";

const lowDiskBytes = 2e9;

function Stations({ status, reload }: { status: Status; reload: () => void }): JSX.Element {
  const freeGb = status.free_disk_bytes / 1e9;
  return (
    <>
      <div class="row facts">
        <span>
          Free disk <b>{freeGb.toFixed(freeGb < 10 ? 1 : 0)} GB</b>
        </span>
        <a href={link("exercises", { only: "unassigned" })}>
          <b>{status.unassigned}</b> unassigned
        </a>
        <a href={link("exercises", { only: "unsigned" })}>
          <b>{status.unsigned}</b> unsigned
        </a>
      </div>
      {status.hub_trouble !== null && (
        <Alert>
          Nothing is being recorded: {status.hub_trouble}. Simulators keep their messages, and
          recording resumes by itself once this is mended.
        </Alert>
      )}
      {status.hub_trouble === null && status.free_disk_bytes < lowDiskBytes && (
        <Alert>The disk is nearly full, and recording stops when it is. Free some space now.</Alert>
      )}
      {status.stations.length === 0 ? (
        <Empty title="No station has connected yet">
          Start a simulator, and its card appears here. To try it with a simulated trainee, run{" "}
          <code>davit-lifeboat-sim --speed 1</code>.
        </Empty>
      ) : (
        <div class="stations">
          {status.stations.map((station) => (
            <StationCard key={station.station} station={station} reload={reload} />
          ))}
        </div>
      )}
    </>
  );
}

export function LivePage(): JSX.Element {
  useTitle("Live");
  const status = useView<Status>("status", {}, 1000);
  return (
    <>
      <div class="row title">
        <h1 class="grow">Live</h1>
        <ImportClass onDone={status.reload} />
        <AddScenario />
      </div>
      <Loaded from={status}>{(view) => <Stations status={view} reload={status.reload} />}</Loaded>
    </>
  );
}
