//! Builds a job's scene as acceleration structures.

use ash::vk;

use crate::{
    Result,
    device::Device,
    job::{Geometry, Instance, Shapes},
};

type Level = vk::AccelerationStructureTypeKHR;

const VERTEX_BYTES: u64 = 12;
const BOX_BYTES: u64 = 24;

/// With how many primitives or instances it has.
type Part = (vk::AccelerationStructureGeometryKHR<'static>, u32);

fn upload(device: &Device, bytes: &[u8]) -> Result<vk::DeviceOrHostAddressConstKHR> {
    Ok(vk::DeviceOrHostAddressConstKHR { device_address: device.address(&device.buffer(bytes)?) })
}

fn part(device: &Device, geometry: &Geometry) -> Result<Part> {
    let flags = match geometry.opaque {
        true => vk::GeometryFlagsKHR::OPAQUE,
        false => vk::GeometryFlagsKHR::NO_DUPLICATE_ANY_HIT_INVOCATION,
    };
    let (Shapes::Triangles(numbers) | Shapes::Boxes(numbers)) = &geometry.shapes;
    let bytes = Vec::from_iter(numbers.iter().flat_map(|number| number.to_le_bytes()));
    let (address, part) = (upload(device, &bytes)?, vk::AccelerationStructureGeometryKHR::default().flags(flags));
    Ok(match geometry.shapes {
        Shapes::Triangles(_) => {
            let vertices = (bytes.len() as u64 / VERTEX_BYTES) as u32;
            let triangles = vk::AccelerationStructureGeometryTrianglesDataKHR::default()
                .vertex_format(vk::Format::R32G32B32_SFLOAT)
                .vertex_data(address)
                .vertex_stride(VERTEX_BYTES)
                .max_vertex(vertices.saturating_sub(1))
                .index_type(vk::IndexType::NONE_KHR);
            let data = vk::AccelerationStructureGeometryDataKHR { triangles };
            (part.geometry_type(vk::GeometryTypeKHR::TRIANGLES).geometry(data), vertices / 3)
        }
        Shapes::Boxes(_) => {
            let aabbs = vk::AccelerationStructureGeometryAabbsDataKHR::default().data(address).stride(BOX_BYTES);
            let data = vk::AccelerationStructureGeometryDataKHR { aabbs };
            (part.geometry_type(vk::GeometryTypeKHR::AABBS).geometry(data), (bytes.len() as u64 / BOX_BYTES) as u32)
        }
    })
}

/// Records the building of one structure.
fn structure(device: &Device, level: Level, parts: Vec<Part>) -> Result<vk::AccelerationStructureKHR> {
    let (geometries, counts): (Vec<_>, Vec<_>) = parts.into_iter().unzip();
    let build = vk::AccelerationStructureBuildGeometryInfoKHR::default().ty(level).geometries(&geometries);
    let range = |&count| vk::AccelerationStructureBuildRangeInfoKHR::default().primitive_count(count);
    let (ranges, mut sizes) = (Vec::from_iter(counts.iter().map(range)), Default::default());
    let (scenes, on_device) = (&device.scenes, vk::AccelerationStructureBuildTypeKHR::DEVICE);
    unsafe { scenes.get_acceleration_structure_build_sizes(on_device, &build, &counts, &mut sizes) };

    let storage = device.buffer(&vec![0; sizes.acceleration_structure_size as usize])?;
    let scratch = device.buffer(&vec![0; sizes.build_scratch_size as usize])?;
    let info = vk::AccelerationStructureCreateInfoKHR::default().buffer(storage.handle).ty(level);
    let structure =
        unsafe { scenes.create_acceleration_structure(&info.size(sizes.acceleration_structure_size), None) }?;
    let scratch = vk::DeviceOrHostAddressKHR { device_address: device.address(&scratch) };
    let build = build.dst_acceleration_structure(structure).scratch_data(scratch);
    unsafe { scenes.cmd_build_acceleration_structures(device.commands, &[build], &[&ranges]) };
    device.barrier(&[]);
    Ok(structure)
}

/// The bytes of a `VkAccelerationStructureInstanceKHR`.
fn instance_record(device: &Device, instance: &Instance) -> Result<Vec<u8>> {
    let parts = instance.geometries.iter().map(|geometry| part(device, geometry)).collect::<Result<_>>()?;
    let bottom = structure(device, Level::BOTTOM_LEVEL, parts)?;
    let info = vk::AccelerationStructureDeviceAddressInfoKHR::default().acceleration_structure(bottom);
    let address = unsafe { device.scenes.get_acceleration_structure_device_address(&info) };
    let words = instance.transform.map(f32::to_bits).into_iter();
    let words = words.chain([instance.id | u32::from(instance.mask) << 24, instance.hit_group]);
    Ok(words.flat_map(u32::to_le_bytes).chain(address.to_le_bytes()).collect())
}

pub fn build(device: &Device, scene: &[Instance]) -> Result<vk::AccelerationStructureKHR> {
    let records = scene.iter().map(|instance| instance_record(device, instance)).collect::<Result<Vec<_>>>()?;
    let instances =
        vk::AccelerationStructureGeometryInstancesDataKHR::default().data(upload(device, &records.concat())?);
    let part = vk::AccelerationStructureGeometryKHR::default()
        .geometry_type(vk::GeometryTypeKHR::INSTANCES)
        .geometry(vk::AccelerationStructureGeometryDataKHR { instances });
    structure(device, Level::TOP_LEVEL, vec![(part, scene.len() as u32)])
}
