export function download(url: string, fileName: string): void {
  Object.assign(document.createElement("a"), { href: url, download: fileName }).click();
}
