export const REPORT_STYLE = `
:root { --ink: #1c2430; --soft: #566173; --line: #dfe3ea; --accent: #2f5d9e; }
* { box-sizing: border-box; print-color-adjust: exact; }
body { margin: 0; background: #f5f6f9; color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 1060px; margin: 0 auto; padding: 32px 16px; }
h1 { margin: 0; font-size: 28px; line-height: 1.2; }
h2 { margin: 0 0 10px; font-size: 17px; }
a { color: var(--accent); }
.soft, h2 + p { color: var(--soft); font-size: 13.5px; }
header p { margin: 6px 0 20px; }
h2 + p { margin: -6px 0 12px; }
section, .tiles div { min-width: 0; padding: 18px 20px; background: #fff; border: 1px solid var(--line); border-radius: 10px; }
main > section, .row, .tiles { margin: 0 0 16px; }
.row { display: flex; flex-wrap: wrap; gap: 16px; }
.row section { flex: 1 1 400px; }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(140px, 1fr)); gap: 16px; }
.tiles div { padding: 12px 20px; }
.tiles dt { color: var(--soft); font-size: 13.5px; }
.tiles dd { margin: 0; font-size: 28px; font-weight: 650; }
.attention { border-left: 5px solid #b42318; }
section > ul { margin: 0; padding-left: 20px; }
section > ul li + li { margin-top: 6px; }
.level-0 { --level: var(--accent); }
.level-1 { --level: #2166ac; }
.level-2 { --level: #1b7f86; }
.level-3 { --level: #6b7280; }
.level-4 { --level: #b45309; }
.level-5 { --level: #9f1239; }
.badge { padding: 1px 9px; border-radius: 99px; background: var(--level); color: #fff; font-size: 13px; white-space: nowrap; }
.flag { margin-left: 6px; color: #b42318; font-size: 13px; font-weight: 600; white-space: nowrap; }
.map { display: block; width: 100%; min-width: 480px; max-width: 760px; margin: 0 auto; }
.map text { fill: var(--soft); font-size: 11px; text-anchor: middle; }
.map .number { fill: #fff; font-weight: 600; }
.map .label { fill: var(--accent); font-weight: 600; }
.map .start { text-anchor: start; }
.map .end { text-anchor: end; }
.curve { fill: #dce7f7; stroke: var(--accent); }
.axis { stroke: var(--soft); }
.grid { stroke: var(--line); }
.range { stroke: var(--level); stroke-width: 2.5; stroke-linecap: round; opacity: 0.55; }
.dot { fill: var(--level); }
.hollow { fill: #fff; stroke: var(--level); stroke-width: 2; }
.interval { display: block; width: 180px; margin-top: 2px; }
table { width: 100%; border-collapse: collapse; }
th { text-align: left; font-weight: 400; }
.figure { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.bars th, .bars td { padding: 3px 0; font-size: 14px; }
.bars .track { width: 48%; padding: 0 10px; }
.bar { height: 14px; border-radius: 3px; background: var(--level); }
.scroll { overflow-x: auto; }
.questions { min-width: 820px; }
.questions > thead th { color: var(--soft); font-size: 13px; white-space: nowrap; }
.questions > * > tr > * { padding: 7px 8px; border-bottom: 1px solid var(--line); vertical-align: top; }
.questions > tbody > tr:target { background: #fff8e6; }
.more { margin-right: -520px; }
summary { cursor: pointer; }
.question { margin: 8px 0; padding: 4px 14px; border-left: 3px solid var(--line); }
.question p { margin: 6px 0; }
.question img { max-width: 100%; height: auto; }
.question pre { white-space: pre-wrap; }
.question td, .question th { padding: 2px 6px; border: 1px solid var(--line); }
.options { margin: 6px 0; padding-left: 24px; }
.options p:only-of-type { display: inline; }
.key { color: #146c43; font-size: 13px; font-weight: 600; white-space: nowrap; }
.terms { margin: 0; font-size: 13.5px; }
.terms dt { float: left; margin-right: 6px; font-weight: 600; }
.terms dd { margin: 0 0 4px; color: var(--soft); }
@media print {
  body { background: none; font-size: 12px; }
  main { padding: 0; }
  .questions { min-width: 0; }
  .more { margin-right: -400px; }
  tr, .map { break-inside: avoid; }
}
`;
