"""Random JavaScript expressions, with the awkward values and uses that an imitation gets wrong."""

import random
import re

# `<kind>` stands for another expression of that kind.
LEAVES = {
    "number": """0 1 2 3 7 10 (-1) (-3) (-0) 0.5 1.5 2.5 (-2.5) 1.005 0.1 10.0 255 1e21 1e-7 0x1f 0b11 1_000 .5e1 NaN
        Infinity 9007199254740993 4294967296 0.49999999999999994""",
    "text": r"""'' 'a' 'abc' 'Abc\x20Def' '\x20a\x20' '10' '9' '1.5' '-1' '0x10' '1e3' 'a,b,,c' 'aXbXc' '$&' 'ß' 'İ' 'é'
        '😀' '\uffff' '\ufeffa' '\x1ca' 'a\nb' 'length' 'toString' '__proto__' '2026-04-15' 'true' '٣' '1_0'""",
    "big": "0n 1n 2n 7n (-7n) 9007199254740993n 0xffn",
    "boolean": "true false",
    "list": "[] [1] [3,1,2] [10,9,1] ['b','a','C'] [1,[2,[3]]] [0,'',null] [undefined,1] [NaN] [1,,2] [{a:1},{a:2}]",
    "object": "({}) ({a:1}) ({b:1,a:2}) ({2:'x',1:'y',z:0}) ({a:{b:[1]}}) ({a:undefined,b:null}) ({length:2})",
    "date": """new~Date(0) new~Date('2026-01-31T10:00:00Z') new~Date('2026-04-15') new~Date('2024-02-29T23:30:00+02:00')
        new~Date('2026-02-30') new~Date('nonsense') new~Date(Date.UTC(2026,12,32)) new~Date(Date.UTC(99,0))""",
    "nothing": "null undefined",
    "pattern": r"/a/ /a/g /[a-c]+/gi /(\w)(\w)/ /\s/g /^/gm /\d+$/ /x*/g /./g /(?<n>b)/ /a/y /\b/g",
}
FORMS = {
    "number": """(<any>+<any>) (<any>-<any>) (<number>*<number>) (<number>/<number>) (<number>%<number>)
        (<number>**<number>) (<number>|<any>) (<number>>>><number>) (<number><<<number>) (~<any>) (-<any>) (+<any>)
        Number(<any>) Number(<big>) parseInt(<any>) parseInt(<text>,<number>) parseFloat(<any>) Math.round(<any>)
        Math.floor(<number>) Math.ceil(<number>) Math.trunc(<number>) Math.abs(<any>) Math.sign(<any>)
        Math.max(<any>,<any>) Math.min(...<list>) Math.sqrt(<number>) Math.pow(<number>,<number>) <text>.length
        <list>.length <text>.indexOf(<any>) <text>.indexOf(<text>,<number>) <text>.lastIndexOf(<text>)
        <text>.charCodeAt(<number>) <text>.localeCompare(<text>) <text>.search(<pattern>) <list>.indexOf(<any>)
        <list>.indexOf(<any>,<number>) <list>.lastIndexOf(<any>) <list>.findIndex(x=>x><number>) <list>.push(<any>)
        <date>.getTime() <date>.getUTCMonth() <date>.getUTCDay() (<date>-<date>) Date.parse(<text>)
        Date.UTC(2026,<number>,<number>) new~Set(<list>).size new~Set(<text>).size ((a,b=1)=>a).length""",
    "text": """(<text>+<any>) `${<any>}` `a${<number>}b` String(<any>) (typeof~<any>) JSON.stringify(<any>)
        JSON.stringify(<object>,null,<number>) JSON.stringify(<object>,['a']) (<number>).toFixed(<number>)
        (<number>).toString(<number>) (<number>).toPrecision(2) (<big>).toString() <text>.slice(<number>,<any>)
        <text>.substring(<any>,<number>) <text>.substr(<number>,<number>) <text>.at(<any>) <text>.charAt(<any>)
        <text>[<number>] <text>.toUpperCase() <text>.toLowerCase() <text>.trim() <text>.trimEnd()
        <text>.padStart(<small>,<text>) <text>.padEnd(<small>) <text>.repeat(<small>) <text>.concat(<any>)
        <text>.replace(<text>,<any>) <text>.replace(<pattern>,<text>) <text>.replace(<pattern>,'$2-$1')
        <text>.replace(<pattern>,x=>x+x) <text>.replaceAll(<text>,<text>) <list>.join(<any>) <list>.join()
        <list>.toString() <date>.toISOString() <date>.toJSON() String.fromCharCode(<number>) String.raw`a\\n${<any>}`
        encodeURIComponent(<text>) (function~f(){}).name new~Error(<any>).message (<pattern>).source""",
    "big": "(<big>+<big>) (<big>-<big>) (<big>*<big>) (<big>/<big>) (<big>%<big>) (-<big>) (<big>&<big>) BigInt(<any>)",
    "boolean": """(<any>==<any>) (<any>===<any>) (<any>!=<any>) (<any>~<~0+<any>) (<any>~>=~<any>) (<text>~<~<text>)
        (<big>~>~<number>) (!<any>) Boolean(<any>) (<any>~in~<object>) (<any>~in~<list>) (<any>~instanceof~Object)
        (<any>~instanceof~Array) Array.isArray(<any>) Number.isInteger(<any>) Number.isNaN(<any>) isNaN(<any>)
        Object.is(<any>,<any>) Object.hasOwn(<object>,<text>) <object>.hasOwnProperty(<any>) <text>.includes(<any>)
        <text>.startsWith(<text>,<number>) <text>.endsWith(<text>,<number>) <list>.includes(<any>)
        <list>.some(x=>x) <list>.every(Boolean) (<pattern>).test(<any>) new~Set(<list>).has(<any>)""",
    "list": """[<any>,<any>] [...<list>,<any>] [...<text>] <text>.split(<any>) <text>.split(<pattern>)
        <text>.split(<text>,<number>) <text>.match(<pattern>) <list>.slice(<any>,<any>) <list>.concat(<any>)
        <list>.map(String) <list>.map(parseInt) <list>.map((x,i)=>x+i) <list>.filter(x=>x) <list>.flat()
        <list>.flat(<number>) <list>.flatMap(x=>[x,x]) <list>.sort() <list>.sort((a,b)=>b-a) <list>.toSorted()
        <list>.reverse() <list>.splice(<number>,<any>) <list>.splice(<number>) <list>.fill(<any>,<number>)
        <list>.with(<number>,<any>) Array(<small>).fill(<any>) Array(<small>).map(()=>1) Array.of(<any>)
        Array.from(<any>) Array.from({length:<small>},(_,i)=>i) Object.keys(<any>) Object.values(<any>)
        Object.entries(<object>) [...new~Set(<list>)] [...new~Map([[<any>,1],[<any>,2]]).values()] [...<list>.keys()]""",
    "object": """({a:<any>,b:<any>}) ({...<any>,a:<any>}) ({a:1,...<any>}) ({[<any>]:1}) ({get~a(){return~<any>}})
        ({__proto__:{a:1}}) Object.assign({},<any>,<any>) Object.assign(<list>,<object>) Object.create(<object>)
        Object.fromEntries([[<any>,<any>]]) structuredClone(<object>) JSON.parse(JSON.stringify(<object>))
        new~(class{a=<any>;b=this.a;static~c=1})() new~(class~extends~(class{a=1}){a;b=<any>})()""",
    "date": """new~Date(<number>) new~Date(<text>) new~Date(<date>) new~Date(<date>.getTime()+864e5)
        (d=>(d.setUTCMonth(<number>),d))(<date>) (d=>(d.setUTCDate(d.getUTCDate()+<number>),d))(<date>)
        (d=>(d.setDate(<small>),d))(<date>) (d=>(d.setTime(<number>),d))(<date>)""",
    "any": """(<any>?<any>:<any>) (<any>||<any>) (<any>&&<any>) (<any>??<any>) (<any>,<any>) (void~<any>)
        <object>.a <object>[<any>] <list>[<any>] <list>.at(<any>) <list>.pop() <list>.find(x=>x) (<any>)?.a?.b
        (<any>)?.length <list>.reduce((a,b)=>a+b) <list>.reduceRight((a,b)=>a+b,<any>) JSON.parse(<text>)
        ((a=<any>)=>a)(<any>) (([a,b=<any>,...c])=>[a,b,c])(<list>) (([a,b])=>b)(<text>)
        (({a=<any>,...r})=>[a,r])(<object>) (function(){return~arguments.length})(...<list>)
        (x=>[x++,x])(<any>) (x=>[--x,x])(<any>) (x=>(x+=<any>,x))(<any>) (x=>(x??=<any>,x))(<any>)
        (x=>x+(x=<any>))(<any>) (o=>(delete~o.a,o))(<object>) (o=>[delete~o[0],o.length,0~in~o])(<list>)
        (l=>(l.length=<small>,l))(<list>) (l=>(l[<small>]=<any>,l))(<list>) (l=>(l.a=1,l.a))(<list>)
        (l=>(l.copyWithin(0,1),l))(<list>) (l=>(l.unshift(<any>),l.shift(),l))(<list>)
        (o=>(Reflect.set(o,'a',<any>),o))(<object>) (o=>{let~n=0;const~c={...o,get~n(){return++n}};return[c.n,c.n]})({})
        (()=>{let~n=0;const~c={...{get~n(){return++n}}};return[c.n,c.n]})() (o=>(o.a=<any>,o.b))({set~a(v){this.b=v}})
        (o=>{try{o.a=<any>}catch{};return~o})(Object.freeze(<object>))
        (r=>[r.test('aa'),r.test('aa'),r.test('aa')])(<pattern>)
        (()=>{try{return~(<any>).a.b}catch{return'caught'}})() (()=>{try{return~<any>}catch{return'caught'}})()
        (()=>{try{throw~<any>}catch(e){return~e}finally{}})() (()=>{try{return~1}finally{return~<any>}})()
        (()=>{switch(<any>){case~1:case'a':return~1;default:case~null:return~2;case~0:}})()
        (()=>{const~f=[];for(let~i=0;i~<~2;i++)f.push(()=>i);for(var~j=0;j~<~2;j++)f.push(()=>j);return~f.map(g=>g())})()
        (()=>{let~s='';a:for(const~x~of~<list>){for(const~k~in~<any>){s+=k;continue~a}s+=x}return~s})()
        (l=>{let~n=0;for(const~x~of~l)if(n++~<~2)l.push(x);return~n})(<list>)
        (l=>{const~s=[];l.forEach(x=>s.push(x,l.pop()));return~s})(<list>) (()=>{const~a=b;var~b=<any>;return~a})()
        (()=>{try{(<any>).a;JSON.parse(<text>);return~1}catch{return~2}})() [...(function*(){yield~<any>})()]""",
}
_SLOT = re.compile(r"<(number|small|text|big|boolean|list|object|date|nothing|pattern|any)>")
_KINDS = ("number", "number", "text", "text", "big", "boolean", "list", "object", "date", "nothing")


def _choices(listed):
    # A `~` after a word or a sign stands for a space. At the start of a term it is JavaScript's operator.
    return [re.sub(r"(?<!\()~", " ", form) for form in listed.split()]


_LEAVES = {kind: _choices(listed) for kind, listed in LEAVES.items()} | {"small": ["0", "1", "2", "5"]}
_FORMS = {kind: _choices(listed) for kind, listed in FORMS.items()}


def expression(chance, kind="any", depth=2):
    if kind == "any" and (depth == 0 or chance.random() < 0.7):
        kind = chance.choice(_KINDS)
    if depth == 0 or kind not in _FORMS:
        return chance.choice(_LEAVES[kind])
    inner = chance.choice([0, 0, depth - 1])
    return _SLOT.sub(lambda slot: f" {expression(chance, slot[1], inner)} ", chance.choice(_FORMS[kind]))


def expressions(seed, count):
    chance = random.Random(seed)
    return [expression(chance, depth=3) for _ in range(count)]
