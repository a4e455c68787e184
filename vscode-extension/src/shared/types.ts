export type * from "../../../node-binding/core";
