// Where a FRAM model's hexagons and couplings go.

import { cross, extent, min } from "d3-array";
import type { Activity, FramModel } from "../views";

type Point = [x: number, y: number];

export const radius = 62;

/** The corners as the FRAM Model Visualiser has them, in degrees clockwise from the right. */
export const aspects = new Map(Object.entries({ O: 0, R: 60, P: 120, I: 180, T: 240, C: 300 }));

export type Node = FramModel["functions"][number];

export interface Link {
  key: string;
  from: string;
  to: string;
  /** When it was used, in order. */
  times: [number][];
  path: string;
  middle: Point;
}

export function corner({ x, y }: Pick<Node, "x" | "y">, aspect: string): Point {
  const angle = ((aspects.get(aspect) ?? 180) * Math.PI) / 180;
  return [x + radius * Math.cos(angle), y + radius * Math.sin(angle)];
}

/** A coupling that runs backwards goes round, just above or below the function that it feeds. */
function route(from: Node, to: Node, aspect: string): Pick<Link, "path" | "middle"> {
  const [[x1, y1], [x2, y2]] = [corner(from, "O"), corner(to, aspect)];
  if (x2 > x1) {
    const mid = (x1 + x2) / 2;
    return {
      path: `M${x1} ${y1}C${mid} ${y1} ${mid} ${y2} ${x2} ${y2}`,
      middle: [mid, (y1 + y2) / 2],
    };
  }
  const lane = to.y + (to.y >= from.y ? 1 : -1) * (radius + 16);
  return {
    path: `M${x1} ${y1}C${x1 + 55} ${y1} ${x1 + 55} ${lane} ${x1 - 25} ${lane}H${x2 + 15}C${x2 - 45} ${lane} ${x2 - 45} ${y2} ${x2} ${y2}`,
    middle: [x1 - radius - 50, lane],
  };
}

/** Spreads the functions out until none overlaps. Any with no place of its own goes in a row below. */
function spread(functions: Node[], strangers: string[]): Node[] {
  const apart = cross(functions, functions, (a, b) =>
    a === b ? Infinity : Math.hypot(a.x - b.x, a.y - b.y),
  );
  const nearest = min(apart) ?? Infinity;
  const room = 2.5 * radius;
  const stretch = Math.max(1, room / nearest);
  const placed =
    nearest > 0
      ? functions.map((node) => ({ ...node, x: node.x * stretch, y: node.y * stretch }))
      : [];
  const [left = 0] = extent(placed, ({ x }) => x);
  const [, bottom = -room] = extent(placed, ({ y }) => y);
  const rest = [
    ...(nearest > 0 ? [] : functions),
    ...strangers.map((id) => ({ id, name: id, foreground: false })),
  ];
  return [
    ...placed,
    ...rest.map((node, i) => ({
      ...node,
      x: left + (i % 4) * 1.3 * room,
      y: bottom + 1.2 * room * (1 + Math.floor(i / 4)),
    })),
  ];
}

/** Background functions are drawn only if the run used them. */
export function layOut(
  model: FramModel,
  activities: Activity[],
): { nodes: Node[]; links: Link[]; viewBox: string } {
  const used = new Set(activities.flatMap(([, from, to]) => [from, to]));
  const strangers = [...used]
    .filter((id) => !model.functions.some((known) => known.id === id))
    .slice(0, 24);
  const nodes = spread(
    model.functions.filter(({ id, foreground }) => foreground || used.has(id)),
    strangers,
  );
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const links = new Map<string, Link>();
  const linkOf = (from: string, to: string, aspect: string): Link | undefined => {
    const [key, source, target] = [
      JSON.stringify([from, to, aspect]),
      byId.get(from),
      byId.get(to),
    ];
    if (source && target && !links.has(key))
      links.set(key, { key, from, to, times: [], ...route(source, target, aspect) });
    return links.get(key);
  };
  for (const { from, to, aspect } of model.couplings) linkOf(from, to, aspect);
  for (const [t, from, to, aspect] of activities) linkOf(from, to, aspect)?.times.push([t]);

  const [left = 0, right = 0] = extent(nodes, ({ x }) => x);
  const [top = 0, bottom = 0] = extent(nodes, ({ y }) => y);
  const [padX, padY] = [radius + 50, radius + 32];
  return {
    nodes,
    links: [...links.values()],
    viewBox: `${left - padX} ${top - padY} ${right - left + 2 * padX} ${bottom - top + 2 * padY}`,
  };
}
