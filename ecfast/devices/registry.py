"""Every platform that is measured from exported code, by name."""

from ecfast.devices import cortex_m, jvm
from ecfast.devices.base import Device

DEVICES: dict[str, Device] = {each.name: each for each in (cortex_m.M4, cortex_m.M0, jvm.DEVICE)}
