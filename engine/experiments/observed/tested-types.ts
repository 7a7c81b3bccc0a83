import type { Choice } from '../../languages/observations';
import type { CallLog } from '../assertions/call-log';
import { InputTypes, isNull } from '../assertions/input-types';

/** A function is also meant for the null that it tests for, and for the types that it tells apart. */
export class TestedTypes extends InputTypes {
  constructor(
    private readonly calls: CallLog,
    /** Whether declared types rule other values out. */
    private readonly areBinding: boolean,
  ) {
    super(calls, areBinding);
  }

  override admits(choice: Pick<Choice, 'slot' | 'value' | 'options'>): boolean {
    if (super.admits(choice)) return true;
    const slot = this.calls.slot(choice.slot);
    if (!slot || (this.areBinding && slot.declared.length > 0 && !slot.isGuessed)) return false;
    return isNull(choice.value) ? slot.values.some(isNull) : slot.tested.some((type) => type === choice.value.kind);
  }
}
