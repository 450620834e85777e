/** Where the stars of the galaxy demo begin. Its gravitational constant is 1. */

type Vector = readonly [number, number, number];

export interface Disc {
  readonly centre: Vector;
  readonly velocity: Vector;
  readonly mass: number;
  readonly radius: number;
  readonly tilt: number;
}

/** As in the kernel. */
const SOFTENING = 0.12;
/** The share of a galaxy's mass that its stars have. The rest is one body at its centre. */
const STELLAR_MASS = 0.06;
const [OLD, YOUNG, GLOWING] = [0, 1, 2];

/** Park and Miller's generator: the same sky every time. */
function seededRandom(): () => number {
  let state = 2026;
  return () => {
    state = (state * 48271) % 0x7fffffff;
    return state / 0x7fffffff;
  };
}

/** Bodies are (x, y, z, mass), and velocities (x, y, z, kind). The first `sources` bodies have mass. */
export function scatterStars(
  discs: readonly Disc[],
  count: number,
  sources: number,
): { bodies: Float32Array; velocities: Float32Array } {
  const random = seededRandom();
  const normal = (): number => Math.sqrt(-2 * Math.log(random())) * Math.cos(2 * Math.PI * random());
  const bodies = new Float32Array(4 * count);
  const velocities = new Float32Array(4 * count);
  for (let index = 0; index < count; index++) {
    const { centre, velocity, mass, radius, tilt } = discs[index % discs.length];
    const isCore = index < discs.length;
    const inBulge = random() < 0.2;
    const inArm = !inBulge && random() < 0.62;
    const out = inBulge ? 0.13 * Math.abs(normal()) : 0.08 + 0.92 * random() ** 0.9 + 0.05 * Math.abs(normal());
    const r = isCore ? 0 : radius * out;
    const arm = (random() < 0.5 ? 0 : Math.PI) - 2.4 * Math.log(out + 0.1);
    const kind = inArm && out > 0.2 + 0.2 * random() ? (random() < 0.1 ? GLOWING : YOUNG) : OLD;
    const angle = inArm ? arm + (kind === GLOWING ? 0.07 : 0.26) * normal() : 2 * Math.PI * random();
    const speed = r * Math.sqrt(mass / (r * r + SOFTENING) ** 1.5);
    const thickness = isCore ? 0 : normal() * (inBulge ? 0.05 : 0.012);
    const place = (origin: Vector, x: number, y: number, z: number): number[] => [
      origin[0] + x,
      origin[1] + y * Math.cos(tilt) - z * Math.sin(tilt),
      origin[2] + y * Math.sin(tilt) + z * Math.cos(tilt),
    ];
    const share = isCore ? 1 - STELLAR_MASS : (STELLAR_MASS * discs.length) / sources;
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    bodies.set([...place(centre, r * cos, r * sin, thickness), index < sources ? mass * share : 0], 4 * index);
    const onlyOldOutside = kind === OLD && out > 0.35 + 0.5 * random() ? YOUNG : kind;
    velocities.set([...place(velocity, -speed * sin, speed * cos, 0), onlyOldOutside], 4 * index);
  }
  return { bodies, velocities };
}
