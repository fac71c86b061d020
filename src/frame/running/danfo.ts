import { FLOAT64, INT64 } from '../../plan/dtypes.ts'
import type { Label } from '../../plan/frame.ts'
import { exprsOf, frameOfVectors } from '../../plan/frame.ts'
import { inferVector, scalarsOf, vectorOf } from '../../plan/infer.ts'
import type { Expr, Fallback } from '../../plan/nodes.ts'
import { labelText, typeName } from '../../plan/scalars.ts'
import { fromDanfo, isDanfo, leaveSql, toDanfo } from '../../runtime/fallbacks.ts'
import { type Batch, fetch } from '../../runtime/look.ts'
import { hasUniqueIndex } from '../core/align.ts'
import { currentCall } from '../core/args.ts'
import { frameOf, install, isSeries, NDFRAME, wrapFrame, wrapSeries } from '../core/handle.ts'
import { exported } from '../core/surface.ts'
import type { Cell, DataFrame, Series } from '../core/types.ts'
import { labelExpr } from '../groupby/aggregate.ts'

function asDanfo(handle: unknown, read: (exprs: Expr[]) => Batch): object {
  const frame = frameOf(handle)
  const labels = hasUniqueIndex(frame) ? [labelExpr(frame)] : []
  const { vectors } = read([...exprsOf(frame.columns), ...labels])
  const names = frame.columns.map(({ label }) => labelText(label ?? 0))
  return toDanfo(names, vectors.slice(0, names.length), vectors[names.length], isSeries(handle))
}

function imported(value: unknown, fallback?: Fallback, indexName: Label = null): DataFrame | Series {
  if (!isDanfo(value)) throw new TypeError(`Expected a Danfo.js DataFrame or Series, got ${typeName(value)}`)
  const { isSeries, index, columns } = fromDanfo(value)
  const filled = columns.map(({ name, values, isFloat }) => {
    const vector = inferVector(values)
    return {
      label: isSeries && name === '0' ? null : name,
      vector: isFloat && vector.dtype === INT64 ? vectorOf(scalarsOf(vector), FLOAT64) : vector,
    }
  })
  const isDefault = indexName === null && index.every((label, i) => label === i)
  const frame = frameOfVectors(
    filled,
    isDefault ? [] : [{ label: indexName, vector: inferVector(index) }],
    index.length,
    fallback,
  )
  return isSeries ? wrapSeries(frame) : wrapFrame(frame)
}

/** A frame from a Danfo.js DataFrame or Series. */
export const from_danfo = exported('from_danfo', (danfo: object): Cell => imported(danfo))

class Danfo {
  /** The same data as a Danfo.js DataFrame or Series. Danfo.js must be installed. */
  to_danfo(): Cell {
    return asDanfo(this, (exprs) => fetch(frameOf(this).rows, exprs))
  }

  /** Runs a function on the data as a Danfo.js frame, now. The chain goes on in SQL from the Danfo.js frame that it returns. */
  danfo(step: (danfo: Cell) => object): Cell {
    const { rows, index } = frameOf(this)
    let fallback: Fallback | undefined
    const given = asDanfo(this, (exprs) => {
      const left = leaveSql(
        { step: currentCall.name, runsIn: 'Danfo.js', reason: 'its function works on a Danfo.js frame' },
        rows,
        exprs,
      )
      fallback = left.fallback
      return left.batch
    })
    return imported(step(given), fallback, index.length === 1 ? index[0].label : null)
  }
}

declare module '../core/types.ts' {
  interface NDFrameApi extends Danfo {}
}

install(NDFRAME, Danfo)
