//! Pieces give the same file whether they stream, are listed, or are made from surfaces.

use brisance::Pattern;
use brisance_host::job::{Job, Pieces, Subject};
use brisance_host::model::Surface;
use brisance_host::read;
use brisance_host::repair::Repair;
use brisance_host::write::{Engine, Export, Format};

fn block() -> Subject {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples/models/block.obj");
    Subject::new(read::model(path).unwrap(), Some(&Repair::new())).unwrap()
}

fn cut(subject: &Subject, job: Job<'_>, cells: usize) -> Pieces {
    let mut sites = vec![[0.0; 3]; cells];
    job.run(subject, Pattern::uniform().scatter(&subject.solid(), &mut sites).unwrap()).unwrap()
}

fn bytes(export: Export, subject: &Subject, pieces: &Pieces) -> Vec<u8> {
    let mut bytes = Vec::new();
    export.write_to(&mut bytes, None, subject, pieces).unwrap();
    bytes
}

#[test]
fn a_file_that_waits_on_the_disk_is_the_one_made_in_memory() {
    let (subject, folder) = (block(), tempfile::tempdir().unwrap());
    let job = Job::new().min_size(0.5);
    let streamed = cut(&subject, job.surfaces(false), 2000);
    let listed = cut(&subject, job.threads(1), 2000);
    for (piece, outline) in listed.list().iter().zip(streamed.outlines()) {
        assert_eq!(piece.triangles().len(), outline.triangle_count());
    }
    for format in [Format::Glb, Format::Stl] {
        let (export, path) = (Export::new(format).engine(Engine::Godot), folder.path().join("out"));
        export.write(&path, &subject, &streamed).unwrap();
        assert!(std::fs::read(path).unwrap() == bytes(export, &subject, &listed));
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn surfaces_are_written_as_pieces() {
    let subject = block();
    let cut = cut(&subject, Job::new(), 5);
    let surfaces: Vec<_> = cut.list().iter().map(|piece| piece.surface().clone()).collect();
    let given = Pieces::from_surfaces("block", surfaces.clone(), cut.bonds().to_vec()).unwrap();
    let stl = Export::new(Format::Stl);
    assert!(bytes(stl, &subject, &given) == bytes(stl, &subject, &cut));
    let gltf = bytes(Export::new(Format::Gltf).engine(Engine::Unreal), &subject, &given);
    let gltf: serde_json::Value = serde_json::from_slice(&gltf).unwrap();
    assert_eq!(gltf["nodes"][9]["name"], "block_004");

    let bare = Surface::new(surfaces[0].positions.clone(), surfaces[0].triangles.clone());
    assert!(Pieces::from_surfaces("block", vec![bare], Vec::new()).is_none());
    assert!(Pieces::from_surfaces("block", surfaces[..2].to_vec(), cut.bonds().to_vec()).is_none());
}
