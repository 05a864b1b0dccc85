var a = /x/, [b = /x/, , ...[c = /x/]] = /x/, { d = /x/, [/x/]: e = /x/ } = /x/;
let f = [/x/, , .../x/], g = { [/x/]: /x/, .../x/, get h() { /x/; }, i(j = /x/) { /x/; } };
[/x/.a, .../x/.b] = { a: /x/.a, .../x/.b } = /x/;
(/x/, /x/) ? /x/ + /x/ : -/x/;
/x/[/x/].a(/x/)?.[/x/]?.(/x/);
new /x/(/x/);
/x/`${/x/}`;
async function k(l = /x/, ...[m = /x/]) { await /x/; return /x/; }
function* n() { yield /x/; throw /x/; }
(o = /x/) => /x/;
() => { /x/; };
class P extends /x/ { [/x/] = /x/; #q; [/x/]() { /x/.#q; } static { /x/; } }
(class { a = /x/; });
if (/x/) /x/; else /x/;
do /x/; while (/x/);
while (/x/) /x/;
label: for (/x/; /x/; /x/) /x/;
for (var r = /x/; ; );
for (let s = /x/; ; );
for (/x/.a in /x/) /x/;
for (var [t = /x/] of /x/) /x/;
for (const [u = /x/] of /x/);
switch (/x/) { case /x/: /x/; default: /x/; }
try { /x/; } catch ([v = /x/]) { /x/; } finally { /x/; }
with (/x/) /x/;
