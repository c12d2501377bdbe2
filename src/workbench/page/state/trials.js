// The questions for which more trials have been asked.

/** By the JSON of the rest of the question.
 * @type {Map<string, number>} */
export const wantedTrials = new Map();

/** Unless more were asked for, the server plays as many as it can in a few seconds.
 * @type {(details: object) => object} */
export const withTrials = (details) => ({ ...details, trials: wantedTrials.get(JSON.stringify(details)) });
