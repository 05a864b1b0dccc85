/** Stands in for the plugin's hosts. */
export type FetchAnswer = (request: Request) => Response | Promise<Response>;
/**
 * Answers the plugin's requests, from now until the next call or the end of the file. The secret NAME arrives as
 * "test-secret-NAME". A handler that throws is a network failure, and a failed assertion in it also fails the test.
 */
export declare function answerFetch(answer: FetchAnswer): void;
