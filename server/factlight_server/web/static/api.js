// The client, with its errors in the reader's words.

import { ApiError, Factlight } from "../client/index.js";
import { forReaders } from "./notices.js";
import { t } from "./strings.js";

export { ApiError };

/** Anything without one of the server's codes is a failure to reach it. @param {unknown} error */
export function asApiError(error) {
  const { code, message } = Object(error);
  return typeof code === "string" ? new ApiError(code, message) : new ApiError("unreachable", t("error.unreachable"));
}

export class Api extends Factlight {
  /** @param {string} server @param {string} key */
  constructor(server, key) {
    super(server, key, {
      unreachable: () => t("error.unreachable"),
      foreign: (status) => t("error.foreign", { status }),
      deleted: () => t("error.deleted"),
      refused: forReaders,
    });
  }
}
