export * from "./controls";
export * from "./dialog";
export * from "./layout";
export * from "./states";
export * from "./table";
export * from "./toast";
