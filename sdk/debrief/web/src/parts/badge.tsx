// Each state has a sign and a word as well as a colour.

import type { ComponentChildren, JSX } from "preact";
import type { Exercise, Verdict } from "../views";

export type Tone = "good" | "bad" | "doubt" | "plain" | "live";

export const verdicts: Record<Verdict, { tone: Tone; sign: string; word: string }> = {
  pass: { tone: "good", sign: "✓", word: "Pass" },
  fail: { tone: "bad", sign: "✗", word: "Fail" },
  not_measurable: { tone: "doubt", sign: "?", word: "Not measurable" },
  not_attempted: { tone: "plain", sign: "–", word: "Not attempted" },
};

export function Badge({
  tone,
  sign,
  children,
}: {
  tone: Tone;
  sign?: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <span class={`badge ${tone}`}>
      {sign && <span aria-hidden="true">{sign} </span>}
      {children}
    </span>
  );
}

export function VerdictBadge({ verdict }: { verdict: Verdict }): JSX.Element {
  const { tone, sign, word } = verdicts[verdict];
  return (
    <Badge tone={tone} sign={sign}>
      {word}
    </Badge>
  );
}

export function VerdictSign({ verdict }: { verdict: Verdict }): JSX.Element {
  const { tone, sign, word } = verdicts[verdict];
  return (
    <span class={`sign ${tone}`} role="img" aria-label={word} title={word}>
      {sign}
    </span>
  );
}

/** Whatever is out of the ordinary about an exercise. */
export function StateBadges({ of }: { of: Exercise }): JSX.Element {
  return (
    <>
      {of.state === "recording" && (
        <Badge tone="live" sign="●">
          Recording
        </Badge>
      )}
      {of.state === "pending" && <Badge tone="plain">Being scored</Badge>}
      {of.state === "failed" && (
        <Badge tone="bad" sign="!">
          Could not be scored
        </Badge>
      )}
      {of.state === "void" && (
        <Badge tone="plain" sign="∅">
          Void
        </Badge>
      )}
      {of.aborted && <Badge tone="plain">Aborted</Badge>}
      {of.flagged && (
        <Badge tone="doubt" sign="▲">
          Unusual
        </Badge>
      )}
      {of.lost > 0 && (
        <Badge tone="doubt" sign="!">
          {of.lost.toLocaleString("en")} lost
        </Badge>
      )}
    </>
  );
}
