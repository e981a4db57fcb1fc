export { Roundkeeper } from "./client.js";
export { ConnectionError, isRefusal, RefusalError, RoundkeeperError, type ProblemCode } from "./errors.js";
export type { FeedOptions } from "./feed.js";
export type * from "./generated/schema.js";
export { newIdempotencyKey, type CallOptions, type CommandOptions, type Upload } from "./request.js";
export type { ClientOptions } from "./transport.js";
