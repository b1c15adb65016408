/** On a busy machine a healthy server can be silent for longer than a user would wait. */
export const PATIENT = { "spark.network.timeout": "300s" };

/** The server takes no call without it. */
export const TOKEN = "a-token-for-the-tests";
