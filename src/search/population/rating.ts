/** Ratings from rankings, by a Plackett–Luce fit. With rankings of two it is Bradley–Terry. */

export const BASE_ELO = 1200;

export interface Rating {
  elo: number;
  /** One standard deviation, in Elo points. */
  doubt: number;
}

const POINTS = 400 / Math.LN10;
const ROUNDS = 80;

/**
 * Each ranking lists ids, best first. Everyone is also given one win and one loss against an opponent of the base
 * rating, which keeps the unbeaten finite. The fit is Hunter's minorise-maximise iteration.
 */
export function fitRatings(ids: number[], rankings: number[][]): Map<number, Rating> {
  const players = new Map(
    [...ids, ...rankings.flat()].map((id) => [id, { strength: 1, wins: 1, exposure: 0, information: 0 }]),
  );
  const ranked = rankings.map((ranking) => ranking.flatMap((id) => players.get(id) ?? []));
  for (const ranking of ranked) for (const player of ranking.slice(0, -1)) player.wins++;

  // A ranking is a series of choices: the best of all, then the best of the rest.
  const fields = ranked.flatMap((ranking) => ranking.slice(1).map((_, place) => ranking.slice(place)));
  const all = [...players.values()];

  for (let round = 0; round < ROUNDS; round++) {
    for (const player of all) {
      player.exposure = 2 / (player.strength + 1);
      player.information = (2 * player.strength) / (player.strength + 1) ** 2;
    }
    for (const field of fields) {
      const total = field.reduce((sum, { strength }) => sum + strength, 0);
      for (const player of field) {
        player.exposure += 1 / total;
        player.information += (player.strength / total) * (1 - player.strength / total);
      }
    }
    for (const player of all) player.strength = player.wins / player.exposure;
    // Only the made-up games fix the scale, and the iteration alone would find it very slowly.
    const share = all.reduce((sum, { strength }) => sum + strength / (strength + 1), 0) / all.length;
    for (const player of all) player.strength *= (1 - share) / share;
  }

  return new Map(
    [...players].map(([id, { strength, information }]) => [
      id,
      { elo: BASE_ELO + POINTS * Math.log(strength), doubt: POINTS / Math.sqrt(information) },
    ]),
  );
}
