import { runInNewContext } from 'node:vm';
import { transformSync } from 'esbuild';
import { expect, it } from 'vitest';
import { hooksName, instrument } from '../../../../../probes/node/testing/loading/instrument';
import { Coverage } from '../../../../../probes/node/testing/recording/coverage';
import { show, Values } from '../../../../../probes/node/testing/recording/values';

const programs = [
  "function f(a){'use strict'\nif(a)return this;else if(!a)return 2}\n[f(1),f(0)]",
  'const f=a=>b=>({a,b})\nf(1)(2)',
  'function f(){outer:for(const a of[1,2])for(;;)continue outer\nlet i=0;do i++;while(i<3);return i}\nf()',
  'function f(a){{const b=1,c=b;let a=c}switch(a){case 0:let x=1;case 1:return g()}function g(){return a}}\nf(1)',
  'function*f(a){const b=yield a;try{yield b}finally{a++}}\nconst g=f(1);[g.next(),g.next(5),g.next()]',
  'class B extends Array{n=2;constructor(private a:number){super(a);this.n+=a}}\nnew B(1).n',
  'function f(a){if(a)if(a>1)return 1\nreturn(a?()=>a&&2:null)?.()??(a||{a})}\n[f(0),f(1),f(2)]',
  'function f(){return(()=>{})}\nf().name',
  'function f<T>({a=1,...b}:any,...[c]:T[]){type U=T;try{throw c}catch(e){return[a,b,e as U]}}\nf({z:1},2)',
];

function run(code: string, watched = false) {
  const [coverage, values] = [new Coverage('', () => {}), new Values([{ calls: 1 }] as never, show)];
  const hooks = { enter: coverage.enter.bind(coverage), call: values.call.bind(values) };
  const text = instrument(code, 'a.ts', watched ? [{ index: 0, startLine: 1, endLine: 9 }] : []) ?? 'throw 0';
  const evaluate = (source: string, globals = {}) =>
    JSON.stringify(runInNewContext(transformSync(source, { loader: 'ts' }).code, globals));
  const results = { counted: evaluate(text, { [hooksName]: hooks }), withoutHooks: evaluate(text) };
  return { text, ...results, plain: evaluate(code), calls: values.describe()[0] };
}

it.each(programs)('changes neither the result nor the lines of %j', (written) => {
  const code = written.replace(/\n(?=\[)/, ';\n');
  for (const watched of [false, true]) {
    const { text, plain, counted, withoutHooks, calls } = run(code, watched);
    expect([counted, withoutHooks, text.split('\n').length]).toEqual([plain, plain, code.split('\n').length]);
    expect(Boolean(calls?.length)).toBe(watched);
  }
});

it('gives each local the line that set it, and says what was thrown', () => {
  const code = 'function f(a) {\n  let b = a + 1;\n  b *= 2;\n  throw new RangeError("big");\n}\ntry { f(1) } catch {}';
  expect(run(code, true).calls).toMatchObject([
    { locals: [{ name: 'b', value: '4', line: 3 }], exit: { kind: 'raised', value: 'RangeError: big', line: 4 } },
  ]);
});
