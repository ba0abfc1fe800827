import { graphlib, layout } from "@dagrejs/dagre";
import { type Html, html } from "./html.ts";

export interface GraphNode {
  id: string;
  label: string;
  /** Stands after the label, in smaller type. */
  note: string;
  /** Shown on hover. */
  detail: string;
  style: string;
  href: string | null;
}

export interface GraphEdge {
  from: string;
  to: string;
  dashed?: boolean;
}

interface Point {
  x: number;
  y: number;
}

const HEIGHT = 26;
const PADDING = 11;
const LONGEST_LABEL = 30;

/**
 * A graph that grows from the top left corner. Its nodes keep their size however many they are, and their names stack
 * as in a list, so a large graph scrolls and is never shrunk.
 */
export function graph(title: string, nodes: GraphNode[], edges: GraphEdge[]): Html {
  const plan = new graphlib.Graph().setGraph({
    rankdir: "LR",
    align: "UL",
    ranker: "tight-tree",
    nodesep: 7,
    edgesep: 4,
    ranksep: 36,
    marginx: 12,
    marginy: 12,
  });
  for (const node of nodes) plan.setNode(node.id, { width: widthOf(node), height: HEIGHT });
  // The layout stacks children from the last to the first.
  for (const { from, to } of edges.toReversed()) plan.setEdge(from, to, {});
  layout(plan);

  // The nodes of a column all get the width of its widest.
  const widths = new Map<number, number>();
  for (const { x, width } of nodes.map(({ id }) => plan.node(id))) widths.set(x, Math.max(widths.get(x) ?? 0, width));
  const side = ({ x, y }: Point, direction: number): Point => ({ x: x + (direction * widths.get(x)!) / 2, y });
  const paths = edges.map(({ from, to, dashed }) => {
    // A long edge runs level through each column that it crosses, where the layout has left it room.
    const crossings = (plan.edge(from, to).points as Point[]).slice(1, -1).filter(({ x }) => widths.has(x));
    const bends = crossings.flatMap((point) => [side(point, -1), side(point, 1)]);
    return html`<path
      class="edge ${dashed && "dashed"}"
      d="${curve([side(plan.node(from), 1), ...bends, side(plan.node(to), -1)])}"
    />`;
  });
  const { width, height } = plan.graph();
  return html`<div class="graph" tabindex="0" role="group" aria-label="${title}">
    <svg width="${width}" height="${height}">
      ${paths}${nodes.map((node) => box(node, side(plan.node(node.id), -1), side(plan.node(node.id), 1)))}
    </svg>
  </div>`;
}

/** The end of a name tells lemmas apart more often than its start. */
function shortened(label: string): string {
  const letters = Array.from(label);
  return letters.length <= LONGEST_LABEL ? label : `…${letters.slice(1 - LONGEST_LABEL).join("")}`;
}

function widthOf({ label, note }: GraphNode): number {
  return Math.ceil(shortened(label).length * 7.3 + note.length * 6.1) + 2 * PADDING + 8;
}

function box(node: GraphNode, left: Point, right: Point): Html {
  const width = right.x - left.x;
  const corner = `${Math.round(left.x)} ${Math.round(left.y - HEIGHT / 2)}`;
  return html`<a
    class="node ${node.style}"
    data-key="${node.id}"
    ${node.href !== null && html`href="${node.href}"`}
    transform="translate(${corner})"
  >
    <title>${node.detail}</title>
    <rect width="${width}" height="${HEIGHT}" rx="${HEIGHT / 2}" />
    <text x="${PADDING}" y="17">${shortened(node.label)}</text>
    <text class="note" x="${width - PADDING}" y="17">${node.note}</text>
  </a>`;
}

function curve(points: Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      const middle = last && (last.x + x) / 2;
      return last ? `C${middle} ${last.y} ${middle} ${y} ${x} ${y}` : `M${x} ${y}`;
    })
    .join("");
}
