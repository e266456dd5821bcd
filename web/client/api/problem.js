// The one kind of error that the API's callers see.

/** @typedef {{ message: string, extensions?: { code?: string } }} GraphQLError */

const passing = ["OFFLINE", "UNAVAILABLE", "RATE_LIMITED", "INTERNAL"];

export class Problem extends Error {
  /**
   * @param {string} code One of the API's, or OFFLINE.
   * @param {string} message
   */
  constructor(code, message) {
    super(message.charAt(0).toUpperCase() + message.slice(1));
    this.code = code;
  }

  /** @param {GraphQLError[]} errors */
  static from([{ message, extensions }]) {
    return new Problem(extensions?.code ?? "INTERNAL", message);
  }

  static offline() {
    return new Problem("OFFLINE", "You are offline, or the site cannot be reached.");
  }
}

/**
 * @param {unknown} error
 * @param {string[]} codes
 */
export const hasCode = (error, ...codes) => error instanceof Problem && codes.includes(error.code);

/**
 * Whether trying again may work.
 * @param {unknown} error
 */
export const isPassing = (error) => hasCode(error, ...passing);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
