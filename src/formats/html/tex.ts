/** A formula, as both LMSs mark one. Each delimiter is two characters long. */
export const TEX = /\\\([^]{0,2000}?\\\)|\\\[[^]{0,2000}?\\\]|\$\$[^]{0,2000}?\$\$/g;
