// workload.js FILE: what a build script does. It parses HTML, indexes it, runs templates, and packs the result.
'use strict';

const assert = require('assert');
const crypto = require('crypto');
const { EventEmitter } = require('events');
const fs = require('fs');
const path = require('path');
const stream = require('stream');
const util = require('util');
const vm = require('vm');
const zlib = require('zlib');

const SIZE = 400_000;
const VOID_ELEMENTS = new Set(['br', 'hr', 'img', 'input', 'link', 'meta']);

class Tokenizer extends EventEmitter {
    feed(html) {
        for (const [, closing, name, attributes, text] of html.matchAll(/<(\/?)(\w+)([^>]*)>|([^<]+)/g)) {
            if (text) {
                this.emit('text', text);
            } else {
                const pairs = [...attributes.matchAll(/(\w+)=["']([^"']*)["']/g)].map(match => match.slice(1));
                this.emit(closing ? 'close' : 'open', name.toLowerCase(), Object.fromEntries(pairs));
            }
        }
    }
}

function parse(html) {
    const open = [{ name: 'document', attributes: {}, children: [] }];
    const tokenizer = new Tokenizer();
    tokenizer.on('text', text => open.at(-1).children.push(text));
    tokenizer.on('open', (name, attributes) => {
        const element = { name, attributes, children: [] };
        open.at(-1).children.push(element);
        if (!VOID_ELEMENTS.has(name) && open.length < 40)
            open.push(element);
    });
    tokenizer.on('close', name => {
        const depth = open.findLastIndex(element => element.name === name);
        if (depth > 0)
            open.length = depth;
    });
    tokenizer.feed(html);
    return open[0];
}

function walk(node, visit) {
    visit(node);
    node.children?.forEach(child => walk(child, visit));
}

function summarise(document) {
    const words = new Map();
    const links = {};
    walk(document, node => {
        if (typeof node === 'string') {
            for (const word of node.toLowerCase().match(/[a-z]{3,}/g) ?? [])
                words.set(word, (words.get(word) ?? 0) + 1);
        } else if (node.attributes.href) {
            const page = path.basename(new URL(node.attributes.href, 'file:///manual/').pathname);
            links[page] = (links[page] ?? 0) + 1;
        }
    });
    return { words: [...words].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0], 'en')), links };
}

async function pack(lines) {
    const hash = crypto.createHash('sha256');
    await stream.promises.pipeline(stream.Readable.from(lines), zlib.createGzip(), zlib.createGunzip(), hash);
    return hash.digest('hex');
}

async function main() {
    const html = (await fs.promises.readFile(process.argv[2])).toString('latin1', 0, SIZE);
    const document = parse(html);
    const summary = summarise(document);
    assert.deepStrictEqual(JSON.parse(JSON.stringify(summary)), summary);

    const row = vm.runInNewContext('([word, count]) => `<tr><td>${word.padEnd(20)}<td>${count.toFixed(1)}`');
    console.log(util.inspect(summary, { maxArrayLength: 20, sorted: true }));
    console.log(await pack([summary.words.map(row).join('\n'), JSON.stringify(document, null, 1)]));
}

main();
