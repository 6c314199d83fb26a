export type Host = object;
