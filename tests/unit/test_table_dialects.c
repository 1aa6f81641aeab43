// Small files as people save them, each with what it must be read as.
#include "table_fixture.h"

typedef struct {
    const char *name, *text;
    const char *outline; // NULL if the file is refused
    const char *says;    // in the error, or else in a fault or a note; "" if nothing may be said
    const char *options;
} Case;

#define XY "x:1,3 y:2.5,-4"
#define BARE "c1:1,3 c2:2.5,-4"

// clang-format off
static const Case cases[] = {
    {"plain", "x,y\n1,2.5\n3,-4\n", XY, "", NULL},
    {"ends/none-last", "x,y\n1,2.5\n3,-4", XY, "", NULL},
    {"ends/crlf", "x,y\r\n1,2.5\r\n3,-4\r\n", XY, "", NULL},
    {"ends/cr", "x,y\r1,2.5\r3,-4\r", XY, "", NULL},
    {"ends/mixed", "x,y\r\n1,2.5\r3,-4\n", XY, "", NULL},
    {"ends/doubled", "x,y\r\r\n1,2.5\r\r\n3,a\r\r\n", "x:1,3 !y:2.5,_", "line 3", NULL},
    {"bom", "\ufeff\"x\",y\n1,2.5\n3,-4\n", XY, "", NULL},
    {"blank-rows", "\n\nx,y\n\n1,2.5\n  \n,\n\"\",\"\"\n3,-4\n,\n\n", XY, "", NULL},

    {"sep/semicolon", "x;y\n1;2.5\n3;-4\n", XY, "semicolons", NULL},
    {"sep/tab", "x\ty\n1\t2.5\n3\t-4\n", XY, "tabs", NULL},
    {"sep/aligned", "  x     y \n  1   2.5 \n  3    -4 \n", XY, "spaces", NULL},
    {"sep/padded", "x , y\n 1 , 2.5\n3,\t-4 \n", XY, "", NULL},
    {"sep/trailing", "x,y,\n1,2.5,\n3,-4,\n", XY, "", NULL},
    {"sep/trailing-in-rows", "x,y\n1,2.5,\n3,-4,\n", XY, "", NULL},
    {"sep/trailing-in-header", "x,y,\n1,2.5\n3,-4\n", XY, "", NULL},
    {"sep/trailing-no-header", "1;2.5;\n3;-4;\n", BARE, "no header", NULL},
    {"sep/excel-hint", "sep=;\nx;y\n1;2.5\n3;-4\n", XY, "line 2", NULL},
    {"sep/markdown", "| x | y |\n|---|--:|\n| 1 | 2.5 |\n| 3 | -4 |\n", XY, "bars", NULL},
    {"sep/fenced", "```csv\nx,y\n1,2.5\n3,-4\n```\n", XY, "", NULL},
    {"sep/given", "x:y\n1:2.5\n3:-4\n", XY, "", "sep=:"},
    {"sep/spaces-then-tab", "1 2.5\t\"a b\"\n3 -4\t\"c\"\n", BARE " c3:'a b','c'", "spaces", NULL},
    {"sep/tab-and-empty", "x\ty\tz\n\t2\t3\n4\t\t6\n", "x:_,4 y:2,_ z:3,6", "tabs", NULL},
    {"sep/commas-in-text", "a;x\nb, c;1\nd, e;2\n", "a:'b, c','d, e' x:1,2", "semicolons", NULL},
    {"sep/commas-in-names", "x, m;y, s\n1;2\n3;4\n", "x, m:1,3 y, s:2,4", "semicolons", NULL},
    {"sep/semicolons-in-text", "a,x\nb;7,1\nd;8,2\n", "a:'b;7','d;8' x:1,2", "", NULL},
    {"sep/numbers-in-text", "a,x\nrun 100 b,1\nrun 200 c,2\n", "a:'run 100 b','run 200 c' x:1,2", "", NULL},
    {"sep/spaced-names", "top speed   mass\n1  2.5\n3  -4\n", "top speed:1,3 mass:2.5,-4", "spaces", NULL},
    {"sep/spaced-labels", "town     x\nOld Bay  1\nLea      2\nNew Ham  3\n", "town:'Old Bay','Lea','New Ham' x:1,2,3", "spaces", NULL},
    {"sep/one-column", "x\n1\n2.5\n", "x:1,2.5", "", NULL},
    {"sep/one-column-spaced-name", "top speed\n1\n2.5\n", "top speed:1,2.5", "", NULL},

    {"quotes/all", "\"x\",\"y\"\n\"1\",\"2.5\"\n\"3\", \"-4\" \n", XY, "", NULL},
    {"quotes/inner", "a,x\n\"b,\"\"c\"\"\n\nd\",1\ne,2\nf,?\ng,h\n", "a:'b,\"c\"\n\nd','e','f','g' !x:1,2,_,_", "line 7", NULL},
    {"quotes/inches", "a,x\n5\" nail,1\n\"big\" one,2\n", "a:'5\" nail','\"big\" one' x:1,2", "", NULL},
    {"quotes/unclosed", "a,x\nb,1\n\"c,2\nd,3\n", NULL, "line 3 opens a quote", NULL},

    {"decimal/comma", "x;y\n1;2,5\n3;-4\n", XY, "decimal commas", NULL},
    {"decimal/comma-no-header", "1,5;2,5\n3,5;4,5\n", "c1:1.5,3.5 c2:2.5,4.5", "decimal commas", NULL},
    {"decimal/comma-tabs", "1\t2,5\n3\t-4,0\n", BARE, "decimal commas", NULL},
    {"decimal/comma-spaces", "1,0 2,5\n3,0 -4,0\n", BARE, "decimal commas", NULL},
    {"decimal/comma-spaces-whole", "x y\n1 2,5\n3 -4,0\n", XY, "decimal commas", NULL},
    {"decimal/comma-quoted", "x,y\n1,\"2,5\"\n3,-4\n", XY, "decimal commas", NULL},
    {"decimal/comma-unquoted", "x,y\n1,5,2,5\n3,5,4,5\n", NULL, "line 1 has 2 names, but line 2 has 4", NULL},
    {"decimal/comma-exponent", "x;y\n1,5E-03;1,25e2\n", "x:0.0015 y:125", "decimal commas", NULL},
    {"decimal/settled-by-others", "x;y\n1,234;0,5\n", "x:1.234 y:0.5", "decimal commas", NULL},
    {"decimal/ambiguous", "x;y\n1,234;5\n987;6\n", "!x:_,987 y:5,6", "decimal=comma or decimal=point", NULL},
    {"decimal/ambiguous-quoted", "x,y\n\"1,234\",5\n", "!x:_ y:5", "line 2: '1,234'", NULL},
    {"decimal/ambiguous-point", "x;y\n1.234;0,5\n", "!x:_ y:0.5", "decimal=comma or", NULL},
    {"decimal/given-comma", "x;y\n1,234;1.234\n", "x:1.234 y:1234", NULL, "decimal=comma"},
    {"decimal/given-point", "x;y\n1,234;1.234\n", "x:1234 y:1.234", NULL, "decimal=point"},
    {"decimal/three-places", "x;y\n174.600;5\n", "!x:_ y:5", "decimal=comma or decimal=point", NULL},
    {"decimal/three-places-settled", "x;y\n174.600;0.5\n", "x:174.6 y:0.5", NULL, NULL},
    {"decimal/three-places-in-csv", "x,y\n174.600,5\n", "x:174.6 y:5", "", NULL},
    {"decimal/suspect-points", "x;y\n1.234;5\n987;6\n", "!x:_,987 y:5,6", "decimal=comma or", NULL},
    {"decimal/thousands", "x,y\n\"1,234\",\"12,345.5\"\n", "x:1234 y:12345.5", "", NULL},
    {"decimal/thousands-points", "x;y\n1.234;-12.345,5\n", "x:1234 y:-12345.5", NULL, NULL},
    {"decimal/thousands-spaces", "x;y\n1\u00a0234,5;1'000\n", "x:1234.5 y:1000", NULL, NULL},
    {"decimal/mixed", "x;y\n1.5;1\n2.5;2\n3,5;3\n", "!x:1.5,2.5,_ y:1,2,3", "line 4", NULL},
    {"decimal/one-column", "x\n1,5\n2,5\n", NULL, "decimal=comma or sep=comma", NULL},
    {"decimal/one-column-bare", "1,5\n2,5\n", "c1:1.5,2.5", NULL, "decimal=comma"},
    {"decimal/one-column-given", "x\n1,5\n2\n", "x:1.5,2", NULL, "decimal=comma"},

    {"numbers/forms", "a,b,c,d,e,f\n+1,.5,5.,1E3,1.5D-02,\u22122\n", "a:1 b:0.5 c:5 d:1000 e:0.015 f:-2", "", NULL},
    {"numbers/units", "a,b,c\n$1.50,12 kg,5%\n-$2,3 kg,6%\n", "a:1.5,-2 b:12,3 c:5,6", "column b is in kg", NULL},
    {"numbers/mixed-units", "a,x\n12 kg,1\n500 g,2\n", "!a:_,_ x:1,2", "in one unit", NULL},
    {"numbers/accounts", "a,b,c\n(1.5),\"($1,200.50)\",7-\n2,$ -,8\n", "a:-1.5,2 b:-1200.5,0 c:-7,8", "b is in $", NULL},
    {"numbers/truths", "x,a,b\n1,TRUE,true\n2,FALSE,maybe\n3,False,no\n", "x:1,2,3 a:1,0,0 b:'true','maybe','no'", "", NULL},
    {"numbers/nearly", "a,x\n<0.5,1\n<0.2,2\n0.7,3\n", "a:'<0.5','<0.2','0.7' x:1,2,3", "column a is read as text", NULL},
    {"numbers/labels", "a,b,x\n1st,4 beds,1\n2nd,007,2\n3rd,5 beds,3\n", "a:'1st','2nd','3rd' b:'4 beds','007','5 beds' x:1,2,3", "column b is read as text", NULL},
    // The days and seconds are Python's, from datetime.
    {"dates/forms", "a,b,c,d,e\n2024-01-02,01.02.2024,3-Mar-24,\"Mar 4, 2024\",2024/3/5\n", "a:19724 b:19754 c:19785 d:19786 e:19787", "", NULL},
    {"dates/clocks", "a,b,c\n2024-01-02T03:04:05.5+01:00,1/13/2024 12:30 AM,38:31:00\n", "a:1704161045.5 b:1705105800 c:138660", "", NULL},
    {"dates/either-way", "a,x\n01/02/2024,1\n02/02/2024,2\n", "!a:_,_ x:1,2", "either way round; say which with dates=dmy or dates=mdy", NULL},
    {"dates/settled", "a,x\n01/02/2024,1\n13/02/2024,2\n", "a:19754,19766 x:1,2", "", NULL},
    {"dates/given", "a,x\n01/02/2024,1\n", "a:19724 x:1", "", "dates=mdy"},
    {"dates/unreal", "a,x\n2023-02-26,1\n2023-02-27,2\n2023-02-28,3\n2023-02-29,4\n", "!a:19414,19415,19416,_ x:1,2,3,4", "line 5: '2023-02-29'", NULL},
    {"dates/codes", "a,b,x\n1.2.3,10-2-7,1\n", "a:'1.2.3' b:'10-2-7' x:1", NULL, NULL},
    {"dates/among-spaces", "when x\n1970-01-02 00:00:01 5\n1970-01-02 00:00:02 7\n", "when:86401,86402 x:5,7", NULL, NULL},

    {"serial/stamped", "00:00:01.5 -> 199,39\n00:00:02.5 -> 244,48\n", "time:1.5,2.5 c1:199,244 c2:39,48", "time and c1 to c2", NULL},
    {"serial/stamped-header", "00:00:01 -> ready\n00:00:01 -> x,y\n00:00:02 -> 1,2.5\n00:00:03 -> 3,-4\n", "time:2,3 " XY, "line 2", NULL},
    {"serial/stamped-renamed", "[00:00:02] 1,2.5\n[00:00:03] 3,-4\n", "time:2,3 " XY, NULL, "names=x,y"},
    {"serial/stamp-or-decimal", "00:00:01 199,39\n00:00:02 244,48\n", NULL, "decimal=comma or sep=mixed", NULL},
    {"serial/stamp-and-pair", "00:00:01 199,39\n00:00:02 244,48\n", "time:1,2 c1:199,244 c2:39,48", NULL, "sep=mixed"},
    {"serial/stamp-and-decimal", "00:00:01 199,39\n00:00:02 244,48\n", "c1:1,2 c2:199.39,244.48", NULL, "decimal=comma"},
    {"serial/labels", "x:1,y:2.5\nx:3,y:-4\n", XY, "lines like 'x:1,y:2.5'", NULL},
    {"serial/equals", "x = 1 | y = 2.5\nx = 3 | y = -4\n", XY, NULL, NULL},
    {"serial/units", "x: 1 V, y: 2.5 mA\nx: 3 V, y: -4 mA\n", XY, NULL, NULL},
    {"serial/changing-units", "x: 1 V\nx: 3 V\nx: 500 mV\nx: 2 V\n", "x:1,3,2", "line 3: 'x: 500 mV'", NULL},
    {"serial/text-value", "x=1 fan=ON y=2.5\nx=3 fan=OFF y=-4\n", "x:1,3 fan:'ON','OFF' y:2.5,-4", NULL, NULL},
    {"serial/objects", "{\"x\":1,\"y\":2.5}\n{\"x\":3,\"y\":-4}\n", XY, NULL, NULL},
    {"serial/numbered-labels", "Cell 1: 1 Cell 2: 2.5\nCell 1: 3 Cell 2: -4\n", "Cell 1:1,3 Cell 2:2.5,-4", NULL, NULL},
    {"serial/matrix", "[[1 2.5]\n [3 -4]]\n", BARE, NULL, NULL},
    {"serial/bare-stamps", "00:00:01 -> 1,2.5\n00:00:01 -> \n00:00:02 -> 3,-4\n00:00:02 -> \n", "time:1,2 " BARE, NULL, NULL},
    {"serial/hexadecimal", "x=0x1 y=0xEF\nx=0x3 y=0x10\n", "x:1,3 y:239,16", NULL, NULL},
    {"serial/prefix", "Raw:1,2.5\nRaw:3,-4\n", BARE, NULL, NULL},
    {"serial/python", "b'1,2.5\\r\\n'\nb'3,-4\\r\\n'\n", BARE, NULL, NULL},
    {"serial/colours", "\033[0;32mx=1 y=2.5\033[0m\n\033[0;32mx=3 y=-4\033[0m\n", XY, NULL, NULL},
    {"serial/cut-brackets", "7, 8]\n[1, 2.5]\n[3, -4]\n", BARE, "'7, 8]'", NULL},
    {"serial/mixed", "x;y\n1;2.5\n3 -4\n", XY, NULL, NULL},
    {"serial/decimal-commas", "x: 1,0; y: 2,5\nx: 3,0; y: -4,0\n", XY, "decimal commas", NULL},
    {"serial/status", "x,y\n1,2.5\nZEROED\n3,-4\n", XY, "left out 1 line unlike the rows, on line 3: 'ZEROED'", NULL},
    {"serial/status-with-number", "x,y\n1,2.5\nBattery low, 3.2\n3,-4\n", XY, "line 3", NULL},
    {"serial/many-statuses", "x,y\n1,2\nwait\n3,4\nwait\nwait\n5,6\n", NULL, "too many to leave out; the first is line 3, 'wait'", NULL},

    {"summary/unlabelled", "x,y\n1.5,12.25\n7.1,3.5\n2.2,8.75\n4.4,6.5\n15.2,31\n", "x:1.5,7.1,2.2,4.4 y:12.25,3.5,8.75,6.5", "line 6", NULL},
    {"summary/in-a-number-column", "x,y\n1,12.25\n7,3.5\n2,8.25\nMittel,8\n", "x:1,7,2 y:12.25,3.5,8.25", "line 5", NULL},
    {"summary/groups", "a,x\nb,1.5\nb,4.2\nSumma,5.7\nc,3.1\nc,0.4\nSumma,3.5\nAlla,9.2\n", "a:'b','b','c','c' x:1.5,4.2,3.1,0.4", "3 rows", NULL},
    {"summary/next-group-stays", "a,x,y\nA1,1.5,2.25\nA1,4.2,8.75\nA1,3.1,6.5\nA1,2.5,4.5\nA1 sum,11.3,22\nA2,4.2,8.75\nA2,1,2\n", "a:'A1','A1','A1','A1','A2','A2' x:1.5,4.2,3.1,2.5,4.2,1 y:2.25,8.75,6.5,4.5,8.75,2", "line 6", NULL},
    {"summary/real-total", "a,x\nPart,1\nHalf,2\nTotal,4\n", "a:'Part','Half','Total' x:1,2,4", "", NULL},
    {"summary/by-chance", "a,x,y\nAnn,1,2.1\nBob,2,3.9\nCarla,3,6\n", "a:'Ann','Bob','Carla' x:1,2,3 y:2.1,3.9,6", "", NULL},
    {"summary/total-above", "a,x,y\nAll,1720,96.5\nAnn,409,29.5\nBob,885,15.1\nCarla,241,28.6\nDan,185,23.3\n", "a:'Ann','Bob','Carla','Dan' x:409,885,241,185 y:29.5,15.1,28.6,23.3", "summarises the others, on line 2", NULL},
    {"summary/centre-above", "x,y\n5.25,7.75\n1.25,2.5\n9.25,2.5\n1.25,13\n9.25,13\n", "x:5.25,1.25,9.25,1.25,9.25 y:7.75,2.5,2.5,13,13", "", NULL},
    {"summary/median-first", "a,x,y\nAnn,409,29.5\nBob,885,15.1\nCarla,241,28.6\nDan,185,23.3\nMedian,325,25.95\nMean,430,24.125\n", "a:'Ann','Bob','Carla','Dan' x:409,885,241,185 y:29.5,15.1,28.6,23.3", "2 rows", NULL},
    {"summary/extremes-among-names", "a,x,y\nAnn,548,119\nBob,91,503\nCarla,450,102\nDan,984,598\nSumme,2073,1322\nLeast,91,102\nEve,426,552\n", "a:'Ann','Bob','Carla','Dan','Eve' x:548,91,450,984,426 y:119,503,102,598,552", "2 rows", NULL},
    {"summary/doubtful", "a,x,y\nAnn,41,95\nBob,88,15\nCarla,24,28\nDan,18,63\nMean,43,50\n", "a:'Ann','Bob','Carla','Dan','Mean' x:41,88,24,18,43 y:95,15,28,63,50", "kept line 6, which may summarise", NULL},
    {"summary/on-a-line", "a,x,y\nAnn,3,6.1\nAnn,7,14\nBob,5,10\n", "a:'Ann','Ann','Bob' x:3,7,5 y:6.1,14,10", "kept line 4", NULL},
    {"summary/on-and-off", "a,x,y\nAnn,0,0\nBob,0,0\nCal,1,2.5\nDan,0,0\nEve,1,2.5\nFay,1,2.5\nGus,1,2.5\nHal,1,2.5\nIvo,1,2.5\nJan,1,2.5\nKim,1,2.5\nLea,0,0\n", "a:'Ann','Bob','Cal','Dan','Eve','Fay','Gus','Hal','Ivo','Jan','Kim','Lea' x:0,0,1,0,1,1,1,1,1,1,1,0 y:0,0,2.5,0,2.5,2.5,2.5,2.5,2.5,2.5,2.5,0", "", NULL},
    {"summary/kept", "a,x\nb,1\nc,2\nTotal,3\n", "a:'b','c','Total' x:1,2,3", "", "summaries=keep"},
    {"missing/markers", "x,y\nNA,1\n?,2\nnan,3\n-Inf,4\n#DIV/0!,5\n#N/A,6\n,7\n1e999,8\n-,9\n0,null\n", "x:_,_,_,_,_,_,_,_,_,0 y:1,2,3,4,5,6,7,8,9,_", "", NULL},
    {"missing/in-text", "a,x\nNone,1\nNA,2\nsome,3\n", "a:'None',_,'some' x:1,2,3", "", NULL},
    {"missing/first-row", "NA,NA\n3,-4\n", "c1:_,3 c2:_,-4", NULL, NULL},
    {"missing/below-short-line", "/ 3\n\r\x8b", "c1:'/' c2:3", "below the table", NULL},
    {"missing/column", "x,y,z\n1,,2\n3,,4\n", "x:1,3 y:_,_ z:2,4", "", NULL},
    {"missing/last-column", "x,y\n1,\n3,\n", "x:1,3 y:_,_", "", NULL},
    {"missing/optional-text", "x,y,a\n1,2\n3,4,b\n5,6\n7,8\n", "x:1,3,5,7 y:2,4,6,8 a:_,'b',_,_", "", NULL},

    {"stray/middle", "x,y\n1,2\n3,4o\n5,6\n", "x:1,3,5 !y:2,_,6", "line 3: '4o' in column y", NULL},
    {"stray/first", "x,y\noops,2\n3,4\n5,6\n", "!x:_,3,5 y:2,4,6", "line 2: 'oops'", NULL},
    {"stray/first-no-header", "1,oops\n3,4\n5,6\n", "c1:1,3,5 !c2:_,4,6", "line 1: 'oops'", NULL},
    {"stray/first-beside-text", "a,y\nb,oops\nc,4\nd,6\n", "a:'b','c','d' !y:_,4,6", "line 2", NULL},
    {"stray/first-one-column", "y\noops\n4\n6\n", "y:4,6", "line 2: 'oops'", NULL},
    {"stray/slip-one-column", "y\n2\n4o\n6\n", "!y:2,_,6", "line 3: '4o'", NULL},
    {"stray/first-whole-row", "x,y\nerr,err\n3,4\n5,6\n", "x:3,5 y:4,6", "line 2: 'err,err'", NULL},
    {"stray/whole-row", "1,2\nsensor,fault\n3,4\n5,6\n", NULL, "skip=1 or header=no", NULL},
    {"stray/whole-row-settled", "1,2\nsensor,fault\n3,4\n5,6\n", "c1:1,3,5 c2:2,4,6", "line 2", "header=no"},
    {"ragged/short", "x,y,z\n1,2,3\n4,5\n6,7,8\n9,0,1\n", NULL, "line 3 has 2 fields", NULL},
    {"ragged/long", "x,y\n1,2\n3,4,5\n6,7\n8,9\n", NULL, "line 3 has 3 fields", NULL},
    {"ragged/long-first", "x,y\n3,4,5\n6,7\n8,9\n", NULL, "line 2 has 3 fields", NULL},
    {"ragged/long-last", "x y\n6 7\n8 9\n3 4 5\n", NULL, "line 4 has 3 fields", NULL},
    {"ragged/cut-off", "x,y\n1,2.5\n3,-4\n5", XY, "line 4", NULL},
    {"ragged/begun-late", "5\n1,2.5\n3,-4\n", BARE, "line 2", NULL},
    {"ragged/begun-late-wide", "5,6\n1,2,3\n4,5,6\n", "c1:1,4 c2:2,5 c3:3,6", "line 2", NULL},

    {"comments/anywhere", "# it's \"odd; very\nx,y\n#5,6\n1,2.5 # high, too\n  # 7,8\n3,-4\n", XY, "2 # comments", NULL},
    {"comments/after-spaces", "x y\n1 2.5 # high\n3 -4 #low\n", XY, NULL, NULL},
    {"comments/header", "# made today\n# x y\n1 2.5\n3 -4\n", XY, "comment on line 2", NULL},
    {"comments/no-header", "# made today at noon\n1 2.5\n3 -4\n", BARE, "no header", NULL},
    {"comments/labels", "a,x\n#1,1\n#ff0000,2\nflat #4,3\n", "a:'#1','#ff0000','flat #4' x:1,2,3", "", NULL},
    {"comments/hash-column", "#,x\n1,5\n2,7\n", "#c1:1,2 x:5,7", NULL, NULL},
    {"above/title", "Run 7, bench 2, by night\n\nx,y\n1,2.5\n3,-4\n", XY, "begins on line 3", NULL},
    {"above/padded-title", "Report,\n,\nx,y\n1,2.5\n3,-4\n", XY, "line 3", NULL},
    {"above/details", "Rate,50\nDevice,ABC\nx,y\n1,2.5\n3,-4\n", XY, "line 3", NULL},
    {"above/many-details", "a,1\nb,2\nc,3\nd,4\nx,y,z\n1,2,3\n4,5,6\n", "x:1,4 y:2,5 z:3,6", "line 5", NULL},
    {"above/details-no-header", "Rate,50\nGain,2\n1,2.5\n3,-4\n5,6\n", "c1:1,3,5 c2:2.5,-4,6", "line 3", NULL},
    {"above/details-and-dates", "Rate,50\nt,x\n9:00,1\n9:01,2\n", "t:32400,32460 x:1,2", "line 2", NULL},
    {"above/title-no-header", "Bench log of Monday\n1,2.5\n3,-4\n", BARE, "line 2", NULL},
    {"above/title-whole-pairs", "Bench log\n1,250\n3,47\n", "c1:1,3 c2:250,47", "line 2", NULL},
    {"above/title-apart", "Bench log\n\n1,2\n3,4\n", "c1:1,3 c2:2,4", "line 3", NULL},
    {"above/title-spaces", "Bench log, Monday\nRate: 50\n1 2.5\n3 -4\n", BARE, "line 3", NULL},
    {"above/lead-in", "Bench log\nData:  x  y\n1 2.5\n3 -4\n", XY, "line 2", NULL},
    {"above/groups", "In,,Out\nx,y,z\n1,2,3\n", "x:1 y:2 z:3", "line 2", NULL},
    {"above/units", "x,y\nm,[kg]\n1,2.5\n3,-4\n", XY, "units on line 2", NULL},
    {"above/block", "TOA5,site,1\nx,y\nV,W/m^2\nAvg,Avg\n1,2.5\n3,-4\n", XY, "units on line 3", NULL},
    {"above/spare-names", "x,y,Start,Step,\nVolt,Volt,-5e-2,2e-4\n1,2.5,\n3,-4,\n", XY, "units on line 2", NULL},
    {"above/settings-by-column", "Samples\t2\t2\nt\tx\ty\n\t1\t2.5\n\t3\t-4\n", "t:_,_ " XY, "line 2", NULL},
    {"above/dated-title", "Saved 2024-03-01 12:30\n1 2 3\n4 5 6\n", "c1:1,4 c2:2,5 c3:3,6", "line 2", NULL},
    {"above/channels", "t,1,2\nsecond,Volt,Volt\n4,5,6\n", "t:4 1:5 2:6", "units on line 2", NULL},
    {"above/details-like-rows", "Rate,50\nname,x\nb,1\nc,2\n", "name:'b','c' x:1,2", "line 2", NULL},
    {"above/decided", "Log\nx,y\nfirst,second\n1,2.5\n3,-4\n", XY, "line 3", "skip=1 header=yes"},
    {"above/decided-numbers", "a,b\n7,8\n1,2\n", "7:1 8:2", "", "skip=1 header=yes"},
    {"above/skip", "9,9\n9,9\n1,2.5\n3,-4\n", XY, "", "skip=2 names=x,y"},
    {"below/source", "x,y\n1,2.5\n3,-4\n\nSource: our bench\n", XY, "from line 5", NULL},
    {"below/totals", "a,x\nb,1\nc,2\nTotal,3\n", "a:'b','c' x:1,2", "summarises the rows above, on line 4", NULL},
    {"below/joined-files", "x,y\n1,2.5\nx,y\n3,-4\n", XY, "repeats", NULL},

    {"header/none", "1,2.5\n3,-4\n", BARE, "c1 to c2", NULL},
    {"header/none-with-text", "a,1\nb,2\n", "c1:'a','b' c2:1,2", "no header", NULL},
    {"header/all-text", "a,b\nc,d\n", "a:'c' b:'d'", "", NULL},
    {"header/forced", "7,8\n1,2\n", "7:1 8:2", "", "header=yes"},
    {"header/refused", "a,b\nc,d\n", "c1:'a','c' c2:'b','d'", NULL, "header=no"},
    {"header/renamed", "a,b\n1,2.5\n3,-4\n", XY, "", "names=x,y"},
    {"header/names-short", "1,2,3\n", NULL, "3 columns, but names= gives 2", "names=x,y"},
    {"header/years", "a,2019,2020\nb,1,2\n", "a:'b' 2019:1 2020:2", "", NULL},
    {"header/numbered", ",0,1\n0,5,6\n1,7,8\n", "#c1:0,1 0:5,7 1:6,8", "", NULL},
    {"header/unnamed-index", ",x\n1,5\n2,7\n", "#c1:1,2 x:5,7", "", NULL},
    {"header/named-index", "ID,x\n1,5\n2,7\n", "#ID:1,2 x:5,7", "", NULL},
    {"header/from-r", "\"x\" \"y\"\n\"1\" 1 2.5\n\"2\" 3 -4\n", "#c1:1,2 " XY, NULL, NULL},
    {"header/printed", "   x    y\n0  1  2.5\n1  3   -4\n", "#c1:0,1 " XY, NULL, NULL},
    {"header/repeats", "x,x,x_2,,c4\n1,2,3,4,5\n", "x:1 x_3:2 x_2:3 c4_2:4 c4:5", "column 2 is x_3", NULL},
    {"header/line-break", "\"a\nb\",\"a\tb\"\n1,2\n", "a b:1 a b_2:2", NULL, NULL},

    {"text/accents", "a,x\n\u00e9,1\ne\u0301,2\n", "a:'\u00e9','\u00e9' x:1,2", "", NULL},
    {"text/latin-header", "x,\xb0" "C\n1,2\n", NULL, "line 1 is not UTF-8 text; give the file's encoding", NULL},
    {"text/latin-cell", "a,x\nb,1\n\xe9,2\n", NULL, "line 3 is not UTF-8", NULL},
    {"text/latin-given", "x,\xb0" "C\n1,2\n", "x:1 \u00b0C:2", "", "encoding=latin1"},
    {"refused/utf-16", "\xff\xfex", NULL, "encoding=utf-16", NULL},
    {"refused/workbook", "PK\3\4....", NULL, "workbook", NULL},
    {"refused/binary", "\177ELF\2\1\1", NULL, "binary", NULL},
    {"refused/empty", "", NULL, "is empty", NULL},
    {"refused/comments", "# nothing\n\n", NULL, "no rows", NULL},
    {"refused/header-only", "x,y\n", NULL, "a header but no rows", NULL},
    {"refused/all-skipped", "x,y\n1,2\n", NULL, "skip=", "skip=5"},
};
// clang-format on

static char *all_said(const Table *table) {
    GString *said = g_string_new(NULL);
    for (size_t i = 0; i < table->notes->len; i++) {
        g_string_append_printf(said, "%s\n", (const char *)table->notes->pdata[i]);
    }
    for (size_t j = 0; j < table->column_count; j++) {
        g_string_append(said, table->columns[j].fault ? table->columns[j].fault : "");
    }
    return g_string_free(said, FALSE);
}

static void check(const void *data) {
    const Case *example = data;
    g_autoptr(GError) error = NULL;
    g_autoptr(Table) table = table_of(example->text, -1, example->options, &error);
    g_autofree char *outline = table ? outline_of(table) : NULL;
    g_autofree char *said = table ? all_said(table) : g_strdup(error->message);
    g_assert_cmpstr(outline, ==, example->outline);
    if (example->says && *example->says) {
        expect_mention(said, example->says);
    } else if (example->says) {
        g_assert_cmpstr(said, ==, "");
    }
}

int main(int argc, char **argv) {
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/table/", cases[i].name, NULL);
        g_test_add_data_func(path, &cases[i], check);
    }
    return g_test_run();
}
