import './ewm.ts'
import './rolling.ts'
import './sequence.ts'
