import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

/** In pixels. Drawings space their labels by `em`, since type grows with the screen. */
export interface Size {
  width: number;
  height: number;
  em: number;
}

/** The size of the element that is given the reference; null until it is laid out. */
export function useSize(): [RefObject<HTMLDivElement>, Size | null] {
  const element = useRef<HTMLDivElement>(null);
  const [size, setSize] = useState<Size | null>(null);
  useLayoutEffect(() => {
    const box = element.current;
    if (!box) return;
    const measure = (): void => {
      const em = parseFloat(getComputedStyle(box).fontSize);
      if (box.clientWidth > 0) setSize({ width: box.clientWidth, height: box.clientHeight, em });
    };
    const observer = new ResizeObserver(measure);
    observer.observe(box);
    measure();
    return () => observer.disconnect();
  }, []);
  return [element, size];
}
