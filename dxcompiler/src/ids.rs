//! The ids of interfaces and classes, from `dxcapi.h` and `d3d12shader.h`.

use crate::com::Guid;

pub const UNKNOWN: Guid = Guid::new(0x00000000_00000000_c0000000_00000046);
pub const SEQUENTIAL_STREAM: Guid = Guid::new(0x0c733a30_2a1c11ce_ade500aa_0044773d);
pub const STREAM: Guid = Guid::new(0x0000000c_00000000_c0000000_00000046);
pub const BLOB: Guid = Guid::new(0x8ba5fb08_519540e2_ac580d98_9c3a0102);
pub const BLOB_ENCODING: Guid = Guid::new(0x7241d424_26464191_97c098e9_6e42fc68);
pub const BLOB_WIDE: Guid = Guid::new(0xa3f84eab_0faa497e_a39cee6e_d60b2d84);
pub const BLOB_UTF8: Guid = Guid::new(0x3da636c9_ba714024_a30130cb_f125305b);
pub const INCLUDE_HANDLER: Guid = Guid::new(0x7f61fc7d_950d467f_b3e33c02_fb49187c);
pub const COMPILER_ARGS: Guid = Guid::new(0x73effe2a_70dc45f8_9690eff6_4c02429d);
pub const LIBRARY: Guid = Guid::new(0xe5204dc7_d18c4c3c_bdfb8516_73980fe7);
pub const UTILS: Guid = Guid::new(0x4605c4cb_2019492a_ada465f2_0bb7d67f);
pub const OPERATION_RESULT: Guid = Guid::new(0xcedb484a_d4e9445a_b991ca21_ca157dc2);
pub const RESULT: Guid = Guid::new(0x58346cda_dde74497_94616f87_af5e0659);
pub const COMPILER: Guid = Guid::new(0x8c210bf3_011f4422_8d706f9a_cb8db617);
pub const COMPILER_2: Guid = Guid::new(0xa005a9d9_b8bb4594_b5c90e63_3bec4d37);
pub const COMPILER_3: Guid = Guid::new(0x228b4687_5a6a4730_900c9702_b2203f54);
pub const VALIDATOR: Guid = Guid::new(0xa6e82bd2_1fd74826_98112857_e797f49a);
pub const VALIDATOR_2: Guid = Guid::new(0x458e1fd1_b1b24750_a6e19c10_f03bed92);
pub const CONTAINER_BUILDER: Guid = Guid::new(0x334b1f50_22924b35_99a12558_8d8c17fe);
pub const CONTAINER_REFLECTION: Guid = Guid::new(0xd2c21b26_83504bdc_976a331c_e6f4c54c);
pub const PDB_UTILS_2: Guid = Guid::new(0x4315d938_f3694f93_95a22520_17cc3807);
pub const VERSION_INFO: Guid = Guid::new(0xb04f5b50_20594f12_a8ffa1e0_cde1cc7e);
pub const VERSION_INFO_2: Guid = Guid::new(0xfb6904c4_42f04b62_9c46983a_f7da7c83);
pub const VERSION_INFO_3: Guid = Guid::new(0x5e13e843_9d25473c_9ad203b2_d0b44b1e);
pub const SHADER_REFLECTION: Guid = Guid::new(0x5a58797d_a72c478d_8ba2efc6_b0efe88e);
pub const LIBRARY_REFLECTION: Guid = Guid::new(0x8e349d19_54db4a56_9dc9119d_87bdb804);

pub mod class {
    use super::Guid;

    pub const COMPILER: Guid = Guid::new(0x73e22d93_e6ce47f3_b5bff066_4f39c1b0);
    pub const UTILS: Guid = Guid::new(0x6245d6af_66e048fd_80b44d27_1796748c);
    pub const ARGUMENTS: Guid = Guid::new(0x3e56ae82_224d470f_a1a1fe30_16ee9f9d);
    pub const VALIDATOR: Guid = Guid::new(0x8ca3e215_f7284cf3_8cdd88af_917587a1);
    pub const CONTAINER_REFLECTION: Guid = Guid::new(0xb9f54489_55b8400c_ba3a1675_e4728b91);
    pub const PDB_UTILS: Guid = Guid::new(0x54621dfb_f2ce457e_ae8cec35_5faeec7c);
    pub const CONTAINER_BUILDER: Guid = Guid::new(0x94134294_411f4574_b4d08741_e25240d2);
}
