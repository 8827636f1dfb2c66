// Searching and paging, for every long list.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Route, refine } from "../route";

export const pageSize = 50;

export interface ListProps {
  given: Route["given"];
}

const offsetIn = (given: Route["given"]): number =>
  Math.max(0, Math.floor(Number(given.offset)) || 0);

/** Asks for one row more than is shown, to learn whether there is a next page. */
export const pageOf = (given: Route["given"]): { offset: number; limit: number } => ({
  offset: offsetIn(given),
  limit: pageSize + 1,
});

export function Search({ given, label }: ListProps & { label: string }): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const timer = useRef<number>();
  useEffect(() => {
    if (input.current && input.current !== document.activeElement)
      input.current.value = given.search ?? "";
  }, [given.search]);
  useEffect(() => () => clearTimeout(timer.current), []);
  return (
    <input
      ref={input}
      class="search"
      type="search"
      aria-label={label}
      placeholder={label}
      onInput={(event) => {
        const search = event.currentTarget.value.trim();
        clearTimeout(timer.current);
        timer.current = setTimeout(() => refine({ search }), 120);
      }}
    />
  );
}

interface TableProps<Row> extends ListProps {
  headings: string[];
  rows: Row[];
  cells: (row: Row) => ComponentChildren;
}

export function PagedTable<Row>({ given, headings, rows, cells }: TableProps<Row>): JSX.Element {
  const offset = offsetIn(given);
  const shown = rows.slice(0, pageSize);
  const hasMore = rows.length > pageSize;
  const turn = (to: number): void => {
    refine({ offset: to > 0 ? to : undefined });
    scrollTo(0, 0);
  };
  return (
    <>
      <div class="card flush">
        <table>
          <thead>
            <tr>
              {headings.map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {shown.map((row, index) => (
              <tr key={index}>{cells(row)}</tr>
            ))}
          </tbody>
        </table>
      </div>
      {(offset > 0 || hasMore) && (
        <div class="row end">
          <span class="quiet">
            Rows {offset + 1} to {offset + shown.length}
          </span>
          <button disabled={offset === 0} onClick={() => turn(offset - pageSize)}>
            Previous
          </button>
          <button disabled={!hasMore} onClick={() => turn(offset + pageSize)}>
            Next
          </button>
        </div>
      )}
    </>
  );
}
